// The page's state and commands. The page shows only what the server has saved.

import * as edits from "./edits.js";
import { draw } from "./views.js";

// `selection` is a place in the text; on a span, it has the span's label and drug too. `drug` is the chosen one.
const state = { queue: null, note: null, letters: [], words: [], drug: 0, selection: null, history: [], isFollowing: false };
const byId = (id) => document.getElementById(id);
let pending = Promise.resolve();

async function request(path, body) {
  const headers = { Authorization: `Bearer ${location.hash.slice(1)}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { method: body ? "PUT" : "GET", headers, body: JSON.stringify(body) })
    .catch(() => { throw new Error("medslot review has stopped. Start it again; all earlier changes are in the file."); });
  if (response.status === 401) throw new Error("Open the whole address that medslot review printed. It is new at each start.");
  const answer = await response.json();
  if (!response.ok) throw new Error(typeof answer.detail === "string" ? answer.detail : "The server refused the change.");
  return answer;
}

/** Commands run in turn, so that quick keys never act on a state that is still being saved. */
function run(command) {
  document.body.setAttribute("aria-busy", "true");
  const turn = pending.then(async () => {
    try {
      await command();
      byId("problem").hidden = true;
    } catch (error) {
      Object.assign(byId("problem"), { hidden: false, textContent: error.message });
    }
    if (state.note) draw(state);
    if (pending === turn) document.body.removeAttribute("aria-busy");
  });
  pending = turn;
}

async function open(index) {
  if (!state.queue.notes[index]) return;
  const note = await request(`notes/${index}`);
  Object.assign(state, { note, letters: [...note.text], words: edits.wordsOf(note.text), drug: 0, selection: null, isFollowing: false });
  byId("scroller").scrollTop = byId("drugs").scrollTop = 0;
}

async function save(mentions, accepted) {
  const { index, revision } = state.note;
  byId("saved").textContent = "Not saved";
  state.note = await request(`notes/${index}`, { revision, mentions, accepted });
  state.queue = await request("queue");
  state.drug = Math.max(0, Math.min(state.drug, mentions.length - 1));
  byId("saved").textContent = `Saved in ${state.queue.file}`;
}

async function edit(change, accepted = state.note.accepted) {
  const before = state.note, drug = state.drug, mentions = structuredClone(before.mentions);
  change(mentions);
  if (accepted === before.accepted && JSON.stringify(mentions) === JSON.stringify(before.mentions)) return;
  await save(mentions, accepted);
  state.history.push({ before, drug });
}

async function undo() {
  if (!state.history.length) return;
  const { before, drug } = state.history.at(-1);
  if (before.index !== state.note.index) await open(before.index);
  await save(before.mentions, before.accepted);
  state.history.pop();
  Object.assign(state, { drug, selection: null });
}

function openNextToDo(after) {
  const toDo = state.queue.notes.flatMap((entry, index) => (entry.accepted ? [] : [index]));
  return open(toDo.find((index) => index > after) ?? toDo[0] ?? Math.max(after, 0));
}

/** Select a place. With `whole`, a word inside a span selects all of the span. */
function select(place, whole = false) {
  const spans = edits.spansOf(state.note.mentions).filter((span) => (whole ? edits.overlap : edits.same)(span, place));
  const span = spans.find((found) => found.drug === state.drug) ?? spans[0];
  state.selection = span ?? { start: place.start, end: place.end };
  state.drug = span?.drug ?? Math.max(0, edits.nearestDrug(state.note.mentions, place));
}

function choose(drug) {
  if (!state.note.mentions[drug]) return;
  Object.assign(state, { drug, isFollowing: true });
  if (state.selection?.label === "name") state.selection = null;
}

const cursor = () => state.selection ?? (state.isFollowing ? state.note.mentions[state.drug] : null);

function walk(step, isExtending) {
  const from = cursor(), { words } = state;
  if (!from) return select(words[0], true);
  if (!isExtending) {
    const word = step > 0 ? words.find((w) => w.start >= from.end) : words.findLast((w) => w.end <= from.start);
    return word && select(word, true);
  }
  const last = step > 0 ? words.find((w) => w.end > from.end) : words.findLast((w) => w.end < from.end);
  return last && select(last.end > from.start ? { start: from.start, end: last.end } : { start: last.start, end: from.end });
}

function leap(step) {
  const from = cursor()?.start ?? -1;
  const openers = state.words.filter((word, index) => !index || word.opensLine
    || (/[.!?]/.test(state.words[index - 1].word) && word.start > state.words[index - 1].end));
  const word = step > 0 ? openers.find((w) => w.start > from) : openers.findLast((w) => w.start < from);
  if (word) select(word, true);
}

async function mark(label) {
  const place = state.selection;
  if (!place) throw new Error("Select some words first.");
  await edit((mentions) => (label === "name"
    ? edits.addName(mentions, place, mentions[state.drug]) : edits.addAttribute(mentions, state.drug, place, label)));
  select(place);
}

function selectedAttribute() {
  if (!state.selection?.label || state.selection.label === "name") throw new Error("Select a dose, route or other span first.");
  return state.selection;
}

async function move(isCopy) {
  const span = selectedAttribute();
  if (span.drug !== state.drug) await edit((mentions) => edits.moveAttribute(mentions, span, state.drug, isCopy));
  select(span);
}

async function removeDrug() {
  await edit((mentions) => mentions.splice(state.drug, 1));
  state.selection = null;
}

async function remove() {
  const span = state.selection;
  if (!span || span.label === "name") return removeDrug();
  if (span.label) await edit((mentions) => edits.removeAttribute(mentions[span.drug], span));
  state.selection = { start: span.start, end: span.end };
}

async function set(field, choice) {
  const value = state.queue.choices[field].at(choice % state.queue.choices[field].length);
  if (field !== "role") return edit((mentions) => Object.assign(mentions[state.drug] ?? {}, { [field]: value }));
  const span = selectedAttribute();
  if (edits.HAS_ROLE.includes(span.label)) await edit((mentions) => edits.setRole(mentions, span, value));
  return select(span);
}

function cycle(field, isBack) {
  const current = field === "role" ? (state.selection?.role ?? "dose") : state.note.mentions[state.drug]?.[field];
  return set(field, state.queue.choices[field].indexOf(current) + (isBack ? -1 : 1));
}

// Each takes whether Shift is held. Buttons name theirs in data-key.
const COMMANDS = {
  ...Object.fromEntries(edits.LABELS.map((label, index) => [index + 1, () => mark(label)])),
  ArrowUp: () => choose(Math.max(0, state.drug - 1)),
  ArrowDown: () => choose(Math.min(state.note.mentions.length - 1, state.drug + 1)),
  ArrowLeft: (shift) => walk(-1, shift),
  ArrowRight: (shift) => walk(1, shift),
  PageUp: () => leap(-1),
  PageDown: () => leap(1),
  Escape: () => { state.selection = null; },
  Delete: remove,
  Backspace: remove,
  removeDrug,
  m: () => move(false),
  c: () => move(true),
  s: (shift) => cycle("status", shift),
  t: (shift) => cycle("when", shift),
  a: (shift) => cycle("action", shift),
  r: (shift) => cycle("role", shift),
  p: () => edit((mentions) => mentions[state.drug] && (mentions[state.drug].as_needed = !mentions[state.drug].as_needed)),
  u: undo,
  n: () => open(state.note.index + 1),
  b: () => open(state.note.index - 1),
  "?": () => (byId("help").open ? byId("help").close() : byId("help").showModal()),
  async Enter() {
    await edit(() => {}, true);
    await openNextToDo(state.note.index);
  },
  async reset() {
    await edit((mentions) => mentions.splice(0, Infinity, ...state.note.predicted), false);
    state.selection = null;
  },
};

document.addEventListener("keydown", (event) => {
  let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.ctrlKey || event.metaKey || event.altKey) key = key === "z" && !event.shiftKey ? "u" : "";
  const isForBrowser = (byId("help").open && key !== "?") || (key === "Enter" && event.target.matches("button"));
  if (!state.note || !COMMANDS[key] || isForBrowser) return;
  event.preventDefault();
  // A key that is held down must not accept notes unread, nor remove one drug after another.
  if (!event.repeat || /^(Arrow|Page)/.test(key)) run(() => COMMANDS[key](event.shiftKey));
});

function selectChip(chip) {
  const [drug, start, end] = chip.split(" ").map(Number);
  state.drug = drug;
  select({ start, end });
}

document.addEventListener("click", (event) => {
  const data = event.target.closest("[data-key], [data-field], [data-note], [data-span], [data-drug]")?.dataset;
  if (!data || !state.note) return;
  if (event.detail) document.activeElement.blur(); // After a click, Enter accepts the note again.
  if (data.key) { if (event.detail < 2 || data.key === "u") run(() => COMMANDS[data.key](false)); }
  else if (data.field) run(() => set(data.field, Number(data.choice)));
  else if (data.note) run(() => open(Number(data.note)));
  else if (data.span) run(() => selectChip(data.span));
  else run(() => choose(Number(data.drug)));
});

/** Return the offset in the note of a point of the page. */
function offsetOf(node, offset) {
  const range = new Range();
  range.selectNodeContents(byId("text"));
  range.setEnd(node, offset);
  return [...range.toString()].length;
}

byId("text").addEventListener("mousedown", (down) => down.button || document.addEventListener("mouseup", () => {
  if (!getSelection().rangeCount) return;
  const range = getSelection().getRangeAt(0), piece = Number(down.target.dataset.start ?? 0);
  const [start, end] = [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
  getSelection().removeAllRanges();
  const words = start < end ? state.words.filter((word) => edits.overlap(word, { start, end }))
    : state.words.filter((word) => word.start >= piece && word.start <= start && start <= word.end).slice(0, 1);
  run(() => (words.length ? select({ start: words[0].start, end: words.at(-1).end }, start === end) : COMMANDS.Escape()));
}, { once: true }));

let dragged = null;
byId("drugs").addEventListener("dragstart", (event) => { dragged = event.target.dataset?.span; });
byId("drugs").addEventListener("dragend", () => { dragged = null; });
byId("drugs").addEventListener("dragover", (event) => dragged && event.target.closest(".card") && event.preventDefault());
byId("drugs").addEventListener("drop", (event) => {
  const chip = dragged, target = Number(event.target.closest(".card").dataset.drug);
  dragged = null;
  event.preventDefault();
  run(() => {
    selectChip(chip);
    state.drug = target;
    return move(false);
  });
});

addEventListener("hashchange", () => location.reload());
run(async () => {
  state.queue = await request("queue");
  await openNextToDo(-1);
});
