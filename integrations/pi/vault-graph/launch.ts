// How Pi starts the server, read from the settings that `vault-graph install pi` wrote.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { CONFIG_DIR_NAME, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";

export type Launch = { command: string; args: string[]; env: Record<string, string>; cwd: string };
type Entry = Partial<Launch> & { url?: string; enabled?: boolean };

/** Undefined if the server is switched off. */
export function findLaunch(ctx: ExtensionContext): Launch | undefined {
  const project = ctx.isProjectTrusted() ? entryIn(join(ctx.cwd, CONFIG_DIR_NAME)) : undefined;
  // A project's entry with no server of its own only overrides the user's.
  const entry = project?.command || project?.url ? project : { ...entryIn(getAgentDir()), ...project };
  if (entry.enabled === false) return undefined;
  if (!entry.command) throw new Error("Pi's mcp.json has no command for vault-graph. Run: vault-graph install pi");
  return {
    command: fromHome(entry.command),
    args: (entry.args ?? []).map(fromHome),
    env: Object.fromEntries(Object.entries(entry.env ?? {}).map(([name, value]) => [name, expanded(name, value)])),
    cwd: resolve(ctx.cwd, fromHome(entry.cwd ?? ".")),
  };
}

function entryIn(folder: string): Entry | undefined {
  const path = join(folder, "mcp.json");
  return existsSync(path) ? JSON.parse(new TextDecoder().decode(readFileSync(path))).mcpServers?.["vault-graph"] : undefined;
}

function fromHome(word: string): string {
  return word.startsWith("~/") ? join(homedir(), word.slice(2)) : word;
}

function expanded(name: string, value: string): string {
  // Going on without the value could show notes that it keeps private.
  if (value.startsWith("!")) throw new Error(`${name} in Pi's mcp.json is a command. Give the value itself.`);
  return value.replace(/\$(?:([$!])|(\w+)|\{(\w+)\})/g, (_, sign, bare, braced) => sign ?? process.env[bare ?? braced] ?? "");
}
