// The notes that a half-typed link could mean. The server knows the notes; this only ranks what it lists.

import { type AutocompleteItem, fuzzyFilter } from "@earendil-works/pi-tui";
import type { Launch } from "./launch.ts";
import { Declined, Server } from "./server.ts";

const MOST_SUGGESTIONS = 20;
const DEFAULT_RECENT = 500;
const MOST_RECENT = 5000;
const PAGE = 200;
const FRESH_MS = 60_000;

type Note = { path: string; title: string; tags: string[] };
type Found = { results: { id: string; title: string; tags: string[] }[] };

export class Notebook {
  private connection: Server | undefined;
  private recent: Promise<Note[]> | undefined;
  private listedAt = 0;
  private readonly targets = new Map<string, Promise<string>>();

  constructor(private readonly launch: Launch) {}

  /** This connection offers no roots, so a folder that is not marked as a vault does not become one. */
  async isInScope(): Promise<boolean> {
    const answer = unlessDeclined(this.server.call("zk_list_tags", { limit: 1 }));
    return Boolean(await Promise.race([this.server.foundVault, answer]));
  }

  /** The whole vault's matches for the words, then the recent notes that have the letters in order. */
  async suggest(typed: string): Promise<AutocompleteItem[]> {
    const [found, recent] = await Promise.all([this.search(typed), this.recentNotes()]);
    const loose = fuzzyFilter(recent, typed, (note) => `${stemOf(note.path)} ${note.title} ${note.tags.join(" ")}`);
    const notes = [...new Map([...found, ...loose].map((note) => [note.path, note])).values()];
    return Promise.all(notes.slice(0, MOST_SUGGESTIONS).map((note) => this.itemOf(note)));
  }

  forget(): void {
    this.recent = undefined;
    this.targets.clear();
  }

  close(): void {
    this.connection?.close();
    this.connection = undefined;
  }

  private get server(): Server {
    if (!this.connection || this.connection.ended) {
      this.connection = new Server(this.launch, "--read-only", "--toolsets", "graph,notes");
    }
    return this.connection;
  }

  private async search(query: string): Promise<Note[]> {
    if (!query.trim()) return [];
    const wanted = { query, limit: MOST_SUGGESTIONS, searchIn: ["title", "aliases", "tags", "path"] };
    const found = await unlessDeclined(this.server.call<Found>("graph_search", wanted));
    return found?.results.map(({ id, title, tags }) => ({ path: id, title, tags })) ?? [];
  }

  private recentNotes(): Promise<Note[]> {
    if (!this.recent || Date.now() - this.listedAt > FRESH_MS) {
      this.forget();
      this.listedAt = Date.now();
      this.recent = this.listRecent();
    }
    return this.recent;
  }

  private async listRecent(): Promise<Note[]> {
    const asked = Number.parseInt(this.launch.env.ZK_AUTOCOMPLETE_LIMIT ?? process.env.ZK_AUTOCOMPLETE_LIMIT ?? "", 10);
    const most = asked > 0 ? Math.min(asked, MOST_RECENT) : DEFAULT_RECENT;
    const notes: Note[] = [];
    while (notes.length < most) {
      const wanted = { sort: "modified-", offset: notes.length, limit: Math.min(PAGE, most - notes.length) };
      const page = await this.server.call<{ notes: Note[]; hasMore: boolean }>("zk_search_notes", wanted);
      notes.push(...page.notes);
      if (!page.hasMore) break;
    }
    return notes;
  }

  private async itemOf({ path, title, tags }: Note): Promise<AutocompleteItem> {
    if (!this.targets.has(path)) this.targets.set(path, this.targetOf(path));
    const target = (await this.targets.get(path)) as string;
    const about = [title === stemOf(path) ? "" : title, ...tags.map((tag) => `#${tag}`)].join(" ").trim();
    // No brackets in the value, or Pi would select the first that starts as typed, case and all, over the best.
    return { value: printable(target), label: printable(target), description: printable(about) };
  }

  /** The file's name if that means this note alone, else its path. */
  private async targetOf(path: string): Promise<string> {
    const named = await unlessDeclined(this.server.call<{ id: string }>("graph_get_node", { node: stemOf(path) }));
    return named?.id === path ? stemOf(path) : withoutExtension(path);
  }
}

function unlessDeclined<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  return answer.catch((error) => (error instanceof Declined ? undefined : Promise.reject(error)));
}

function withoutExtension(path: string): string {
  return path.replace(/\.md$/i, "");
}

function stemOf(path: string): string {
  return withoutExtension(path.slice(path.lastIndexOf("/") + 1));
}

/** A note's title must not be able to send the terminal commands. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
