// Cuecard's script API. Check a card with:
// tsc --noEmit --strict --lib esnext --target esnext --moduleDetection force cuecard.d.ts card.ts

interface CardNode { readonly $: string }
interface Span { readonly $: "span" }
interface Action { readonly $: "action" }
type Child = CardNode | string | number | boolean | null | undefined | readonly Child[];
type Words = string | number | Span | { t: string; s?: string; href?: string };
/** Text, with or without styles. */
type T = Words | readonly (Words | readonly Words[] | false | null | undefined)[];
type Spans = T;
type Scalar = string | number | boolean;
/** A whole number. */
type Count = number;
/** From 0 to 1. */
type Share = number;
/** A colour. Those that are tones count. */
type Token = string;
/** Right in Tern's protocol, and of no effect on a card. */
type Unused = unknown;

interface CardEvent {
  type: "action" | "select" | "activate" | "send" | "change" | "toggle" | "tick" | "key";
  /** The node's own key, a field's name, or the name of the key that was pressed. Empty for a tick. */
  key: string;
  /** action: the node's `actions.click`, up to any "=". */
  act?: string;
  /** select, activate: the tab's or row's id, or the item's key. From `n(…)`: the menu, question, step or frame. */
  item?: any;
  /** send: what was typed. */
  text?: string;
  /** action, from a checkbox. */
  checked?: boolean;
  /** toggle: whether the menu, date field or step is now open, or not. */
  open?: boolean;
  collapsed?: boolean;
  value?: any;
  /** action, send: by key, what was entered in controls whose value the script does not give. */
  values?: Record<string, any>;
}

/** Plain data that lasts for the life of the card. */
declare const state: Record<string, any>;

declare const ui: {
  mount(card: { describe(): Child | Promise<Child>; onEvent?(ev: CardEvent): unknown; keys?: boolean }): void;
  /** Send the user's next message, once they have confirmed it. */
  post(text: string): void;
  /** Replace the card's style sheet. */
  css(text: string): void;
  /** Ask for a tick every so often while the card is visible; 0 stops. */
  every(ms: number): void;
};

declare const console: Record<"log" | "info" | "warn" | "error" | "debug" | "table", (...values: unknown[]) => void>;
declare function structuredClone<Value>(value: Value): Value;
declare function n(kind: string, props?: Record<string, unknown> | null, children?: Child, key?: string): CardNode;
declare function span(text: string | number, style?: string | { s?: string; href?: string }): Span;
declare function open(url: string): Action;
declare function reply(text: string, data?: unknown): Action;
declare function copy(text: string): Action;
