// `[[` in the editor. Everything else goes to the completion that was there before.

import type { AutocompleteItem, AutocompleteProvider } from "@earendil-works/pi-tui";

const OPEN_LINK = /\[\[([^[\]|]*)$/;
const REST_OF_LINK = /^[^[\]]*\]\]/;

export function completingLinks(
  current: AutocompleteProvider,
  suggest: (typed: string) => Promise<AutocompleteItem[]>,
): AutocompleteProvider {
  return {
    triggerCharacters: ["["],

    async getSuggestions(lines, row, column, options) {
      const before = lines[row].slice(0, column);
      const link = OPEN_LINK.exec(before);
      if (!link) return current.getSuggestions(lines, row, column, options);
      const items = await suggest(link[1]);
      return items.length > 0 ? { items, prefix: link[0] } : null;
    },

    applyCompletion(lines, row, column, item, prefix) {
      const link = OPEN_LINK.exec(lines[row].slice(0, column));
      if (!link || !prefix.startsWith("[[")) return current.applyCompletion(lines, row, column, item, prefix);
      const head = `${lines[row].slice(0, link.index)}[[${item.value}]]`;
      const line = head + lines[row].slice(column).replace(REST_OF_LINK, "");
      return { lines: lines.with(row, line), cursorLine: row, cursorCol: head.length };
    },

    shouldTriggerFileCompletion(lines, row, column) {
      return current.shouldTriggerFileCompletion?.(lines, row, column) ?? true;
    },
  };
}
