// Draws the state. A note's words only ever become text nodes.

import { HAS_ROLE, LABELS, overlap, same, spansOf } from "./edits.js";

const WORDS = {
  name: "drug", null: "none", not_taken: "not taken", current: "on arrival", during: "this encounter",
  adverse_event: "adverse event", start_date: "start date", end_date: "end date",
};
const ROLE_WORDS = { dose: "regimen", quantity: "dispensed" };
const JUDGEMENTS = [["status", "Status", "S"], ["when", "Time", "T"], ["action", "Action", "A"]];

const say = (value) => WORDS[value] ?? value;
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const show = (id, ...children) => document.getElementById(id).replaceChildren(...children.flat().filter(Boolean));

function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

const kbd = (key) => el("kbd", {}, key);
const classes = (...names) => names.filter(Boolean).join(" ");

export function draw(state) {
  const words = ({ start, end }) => state.letters.slice(start, end).join("");
  const focused = document.activeElement?.matches("button") && JSON.stringify(document.activeElement.dataset);
  drawProgress(state);
  drawText(state, words);
  drawDrugs(state, words);
  drawTools(state, words);
  document.getElementById("undo").disabled = !state.history.length;
  [...document.querySelectorAll("button")].find((button) => JSON.stringify(button.dataset) === focused)?.focus();
  const inText = document.querySelector("#text .selected") ?? document.querySelector("#text .name.own");
  for (const element of [document.querySelector("#queue [aria-current]"), document.querySelector(".card.chosen")]) {
    element?.scrollIntoView({ block: "nearest" });
  }
  if (state.selection || state.isFollowing) inText?.scrollIntoView({ block: "nearest" });
}

function drawProgress({ queue: { notes, estimate }, note }) {
  const done = notes.filter((entry) => entry.accepted).length;
  show("progress", el("progress", { max: notes.length, value: done }),
    done === notes.length ? el("strong", {}, `All ${done} accepted. You can close this page.`) : `${done} of ${notes.length} accepted`);
  show("estimate", estimate
    ? [el("strong", {}, percent(estimate.accuracy)), " of mentions needed no change ", el("small", {},
      `95% interval ${percent(estimate.low)} to ${percent(estimate.high)}, from ${counted(estimate.notes, "random note")}`)]
    : el("small", {}, "The model's accuracy shows once three random notes with drugs are accepted"));
  show("queue", notes.map((entry, index) => el("button", {
    "data-note": index, "aria-current": index === note.index && "true", title: entry.id,
    class: entry.accepted ? "accepted" : entry.changed && "changed",
  }, el("span", {}, entry.id), entry.random && el("small", {}, "random"))));
  const { changed, random } = notes[note.index];
  show("heading", el("h2", {}, note.id), el("small", {}, note.about),
    random && el("span", { class: "tag" }, "random: counts towards accuracy"),
    note.accepted && el("span", { class: "tag done" }, "accepted"),
    changed && el("button", { "data-key": "reset", class: "quiet" }, "Discard my changes"));
}

function drawText({ note, letters, drug, selection }, words) {
  const spans = spansOf(note.mentions).sort((a, b) => a.end - a.start - (b.end - b.start));
  const places = [...spans, ...(selection ? [selection] : [])];
  const edges = [...new Set([0, letters.length, ...places.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  show("text", edges.slice(1).map((end, index) => {
    const piece = { start: edges[index], end };
    const over = spans.filter((span) => overlap(span, piece));
    return el(over.length ? "mark" : "span", {
      "data-start": piece.start, title: over.length > 0 && say(over[0].label),
      class: classes(over[0]?.label, over.some((span) => span.drug === drug) && "own",
        isDoubted(note, over[0]) && "doubt", selection && overlap(selection, piece) && "selected"),
    }, words(piece));
  }));
}

const isDoubted = (note, span) => !note.accepted && note.doubts.some(([start, end]) => same({ start, end }, span));

function drawDrugs(state, words) {
  const { note } = state;
  show("drugs",
    note.differences.length > 0 && el("section", { class: "differences" }, el("h3", {}, "Differs from the orders table"),
      el("ul", {}, note.differences.map((difference) => el("li", {}, difference)))),
    note.mentions.length ? note.mentions.map((_, index) => card(state, index, words))
      : el("p", { class: "empty" }, "No drug is marked. If the note names none, accept it."));
}

function card({ note, drug, selection, queue }, index, words) {
  const mention = note.mentions[index], isChosen = index === drug;
  const chips = mention.attributes.map((attribute) => el("span", {
    draggable: "true", "data-span": `${index} ${attribute.start} ${attribute.end}`, title: say(attribute.label),
    class: classes("chip", attribute.label, isDoubted(note, attribute) && "doubt",
      same(selection, attribute) && selection.drug === index && "selected"),
  }, words(attribute), attribute.role && attribute.role !== "dose" && el("small", {}, ROLE_WORDS[attribute.role] ?? attribute.role)));
  const rows = JUDGEMENTS.map(([field, title, key]) => el("div", { class: "row", role: "group", "aria-label": title },
    el("small", {}, title, kbd(key)), options(field, queue.choices[field], mention[field], say)));
  return el("article", { class: classes("card", isChosen && "chosen"), "data-drug": index },
    el("div", { class: "title" },
      el("strong", { class: isDoubted(note, mention) && "doubt" }, words(mention)),
      el("small", {}, [mention.when, mention.action].filter(Boolean).map(say).join(" · ")),
      el("span", { class: `status ${mention.status}` }, say(mention.status))),
    chips.length > 0 && el("div", { class: "chips" }, chips),
    note.regimens[index] && el("p", { class: "step" }, `Read as ${note.regimens[index]}`),
    isChosen && el("div", { class: "controls" }, rows, el("div", { class: "last" },
      el("button", { "data-key": "p", "aria-pressed": String(mention.as_needed), class: "quiet" }, "As needed by heading", kbd("P")),
      el("button", { "data-key": "removeDrug", class: "quiet danger" }, "Not a drug"))));
}

const options = (field, values, current, name) => el("div", { class: "options" }, values.map((value, index) =>
  el("button", { "data-field": field, "data-choice": index, "aria-pressed": String(value === current) }, name(value))));

function drawTools({ note, drug, selection, queue }, words) {
  if (!selection) return show("tools", el("small", {}, "Click or drag over words to mark them, or walk through them with ", kbd("←"), kbd("→")));
  const target = note.mentions[drug], isAttribute = selection.label && selection.label !== "name";
  const isElsewhere = isAttribute && selection.drug !== drug;
  const labels = LABELS.map((label, index) =>
    el("button", { "data-key": index + 1, class: label, "aria-pressed": String(label === selection.label) }, say(label), kbd(`${index + 1}`)));
  return show("tools",
    el("div", { class: "subject" }, el("q", {}, words(selection)),
      target && selection.label !== "name" && !isElsewhere && el("small", {}, "for ", el("strong", {}, words(target)), " (choose another with ", kbd("↑"), kbd("↓"), ")"),
      isElsewhere && el("button", { "data-key": "m", class: "primary" }, `Move to ${words(target)}`, kbd("M")),
      isElsewhere && el("button", { "data-key": "c" }, "Copy", kbd("C")),
      selection.label && el("button", { "data-key": "Delete", class: "quiet danger" }, "Remove", kbd("Del"))),
    el("div", { class: "labels" }, labels),
    HAS_ROLE.includes(selection.label) && el("div", { class: "row" }, el("small", {}, "Role", kbd("R")),
      options("role", queue.choices.role, selection.role ?? "dose", (role) => ROLE_WORDS[role] ?? role)));
}
