// Vault Graph in Pi: `[[` completion and guidance for the model, both only where a notebook is in scope.

import { setTimeout as sleep } from "node:timers/promises";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { completingLinks } from "./completion.ts";
import { findLaunch } from "./launch.ts";
import { Notebook } from "./notebook.ts";
import { Server } from "./server.ts";

// How long a prompt waits for the server to start. Guidance that is later joins the next prompt.
const PATIENCE_MS = 30_000;

export default function (pi: ExtensionAPI): void {
  let notebook: Notebook | undefined;
  let guidance: Promise<string | undefined> | undefined;

  async function open(ctx: ExtensionContext, complain: (error: Error) => undefined): Promise<string | undefined> {
    const launch = findLaunch(ctx);
    if (!launch) return undefined;
    const opened = (notebook = new Notebook(launch));
    const hasEditor = ctx.mode === "tui";
    const isInScope = await opened.isInScope();
    if (!isInScope || !hasEditor) opened.close();
    if (!isInScope || opened !== notebook) return undefined;
    const suggest = (typed: string) =>
      opened.suggest(typed).catch((error) => {
        opened.forget();
        return complain(error) ?? [];
      });
    if (hasEditor) ctx.ui.addAutocompleteProvider((current) => completingLinks(current, suggest));
    // Pi shows the model no instructions of a server with direct tools. A handshake alone indexes nothing.
    const asPiStartsIt = new Server(launch);
    return asPiStartsIt.instructions.finally(() => asPiStartsIt.close());
  }

  pi.on("session_start", (_event, ctx) => {
    const { ui } = ctx;
    let hasComplained = false;
    const complain = (error: Error): undefined => {
      if (!hasComplained && guidance) ui.notify(`Vault Graph: ${error.message}`, "warning");
      hasComplained = true;
    };
    notebook?.close();
    guidance = open(ctx, complain).catch(complain);
  });

  pi.on("before_agent_start", async (event) => {
    const text = await Promise.race([guidance, sleep(PATIENCE_MS, undefined, { ref: false })]);
    if (text) event.systemPromptOptions.sections.vault_graph = `${text}\n\nHere each of these tools is mcp__vault_graph__NAME.`;
  });

  // Any tool may have changed a note: ours, an edit or a shell command.
  pi.on("tool_result", () => notebook?.forget());

  pi.on("session_shutdown", () => {
    notebook?.close();
    notebook = guidance = undefined;
  });
}
