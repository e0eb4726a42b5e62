// Shortcuts that work on any keyboard layout.

export const TOPIC_KEYS = [..."1234567890QWERTYUIOP"];

/** The shortcut that an event stands for, such as "Z", "Shift+R" or "Enter"; null if it is not one. */
export function shortcutOf(event) {
  const isTyping = event.target.closest("input, textarea, select") || document.querySelector("dialog[open]");
  if (isTyping || event.altKey || event.repeat) return null;
  const key = keyOf(event);
  if ((event.ctrlKey || event.metaKey) && key !== "Z") return null;
  if (key === "Enter" && event.target.closest("button, a, summary")) return null;
  return event.shiftKey && /^[A-Z]$/.test(key) ? `Shift+${key}` : key;
}

// An Arabic layout types other characters, so there the key's place counts.
function keyOf({ key, code }) {
  if (/^[a-z0-9/]$/i.test(key)) return key.toUpperCase();
  return code === "Slash" ? "/" : (code.match(/^(?:Key|Digit)(.)$/)?.[1] ?? key);
}
