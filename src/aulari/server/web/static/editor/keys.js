// The editor's keys. `Mod` is Ctrl, or ⌘ on a Mac.
//
// None has Ctrl with Alt, which is AltGr and VoiceOver's key; Alt with a character, which types on
// a Mac; or a sign, which moves between layouts. None is one that a browser keeps for itself.

import { t } from "./wording.js";

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);

/** By the heading that they have in the help. */
export const KEYS = {
  listening: {
    play: "Mod+P",
    replay: "Mod+E",
    back: "Mod+J",
    forward: "Mod+K",
    slower: "Alt+PageDown",
    faster: "Alt+PageUp",
    zoomIn: "Alt+Shift+PageUp",
    zoomOut: "Alt+Shift+PageDown",
  },
  reviewing: {
    confirm: "Enter",
    accept: "Alt+Enter",
    next: "Alt+ArrowDown",
    previous: "Alt+ArrowUp",
    nextDoubt: "Mod+D",
    previousDoubt: "Mod+Shift+D",
    nextFault: "Mod+G",
    previousFault: "Mod+Shift+G",
  },
  writing: {
    lineBreak: "Shift+Enter",
    rebreak: "Mod+B",
    find: "Mod+F",
    undo: "Mod+Z",
    redo: "Mod+Shift+Z",
    save: "Mod+S",
    help: "F1",
  },
  timing: {
    split: "Mod+Enter",
    merge: "Mod+U",
    insert: "Mod+Shift+Enter",
    remove: "Mod+Shift+X",
    setStart: "Mod+I",
    setEnd: "Mod+O",
    earlier: "Alt+Shift+ArrowUp",
    later: "Alt+Shift+ArrowDown",
    shift: "Mod+Shift+F",
  },
};

const KEY_OF = Object.assign({}, ...Object.values(KEYS));
const COMMAND_OF = new Map(Object.entries(KEY_OF).map(([name, key]) => [key, name]));
COMMAND_OF.set("Mod+Y", "redo").set(" ", "play");

const SIGNS = { ArrowUp: "↑", ArrowDown: "↓", PageUp: "PgUp", PageDown: "PgDn" };
const MAC_SIGNS = { Mod: "⌘", Alt: "⌥", Shift: "⇧" };

export function commandOf(event) {
  const [mod, other] = IS_MAC ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey];
  if (other || event.isComposing || event.keyCode === 229) return undefined;
  // On a Greek or Cyrillic keyboard, a letter goes by its place.
  const isForeign = /^[^\p{Script=Latin}\P{L}]$/u.test(event.key);
  const key = isForeign ? event.code.replace("Key", "") : event.key;
  const parts = [mod && "Mod", event.altKey && "Alt", event.shiftKey && "Shift"].filter(Boolean);
  return COMMAND_OF.get([...parts, key?.length === 1 ? key.toUpperCase() : key].join("+"));
}

/** As it is printed on the keyboard; undefined for a command that has no key. */
export function keyLabel(command) {
  const names = {
    ...SIGNS,
    Enter: t("enterKey"),
    ...(IS_MAC ? MAC_SIGNS : { Mod: "Ctrl", Shift: t("shiftKey") }),
  };
  const parts = KEY_OF[command]?.split("+").map((part) => names[part] ?? part);
  return parts?.join(IS_MAC ? "" : "+");
}

export function ariaKey(command) {
  return KEY_OF[command]?.replace("Mod", IS_MAC ? "Meta" : "Control");
}
