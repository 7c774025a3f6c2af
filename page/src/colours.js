// Twelve hues that can be told apart, for each theme. Further clusters reuse them in other shades.
const LIGHT = "4263eb f76707 2f9e44 d6336c 9c36b5 0c9fb3 e0a100 e03131 7048e8 74a80f a0622d 1c7ed6".split(" ");
const DARK = "748ffc ffa04d 5fd276 f783ac d47cf0 3bc9db ffd43b ff7b7b a78bfa a9e34b d9a273 58b4fa".split(" ");
const THEMES = {
  light: { hues: LIGHT, stage: "#fbfbfd", text: "#1f2430", grey: "#98a0b0" },
  dark: { hues: DARK, stage: "#12141b", text: "#e6e8ef", grey: "#717990" },
};

export const theme = () => THEMES[document.documentElement.classList.contains("dark") ? "dark" : "light"];

/** `share` of the first colour over the second. */
export function mix(first, second, share) {
  const part = (colour, at) => parseInt(colour.slice(at, at + 2), 16);
  const parts = [1, 3, 5].map((at) => Math.round(part(first, at) * share + part(second, at) * (1 - share)));
  return "#" + parts.map((value) => value.toString(16).padStart(2, "0")).join("");
}

export function coloursOf({ number, isRest }) {
  const inTheme = ({ hues, text, grey }) => {
    if (isRest) return grey;
    const round = Math.floor(number / hues.length) % 3;
    return mix("#" + hues[number % hues.length], round === 1 ? text : grey, round ? 0.7 : 1);
  };
  return { light: inTheme(THEMES.light), dark: inTheme(THEMES.dark) };
}

export function colourOf(cluster) {
  cluster.colours ??= coloursOf(cluster);
  return cluster.colours[theme() === THEMES.dark ? "dark" : "light"];
}
