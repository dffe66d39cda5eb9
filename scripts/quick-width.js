// The bundles get this in place of string-width, which is slow to load and slow for each character.

const PRINTABLE_ASCII = /^[ -~]*$/;

export default function stringWidth(text, options) {
  if (typeof text === "string" && PRINTABLE_ASCII.test(text)) return text.length;
  return require("string-width").default(text, options);
}
