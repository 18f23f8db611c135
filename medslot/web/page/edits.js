// Changes to a note's mentions. Each edits the list that it is given. Offsets count code points, as the file's do.

export const LABELS = ["name", "dose", "route", "frequency", "duration", "reason", "adverse_event", "start_date", "end_date"];
export const HAS_ROLE = ["dose", "frequency"];

export const same = (a, b) => Boolean(a && b) && a.start === b.start && a.end === b.end;
export const overlap = (a, b) => a.start < b.end && b.start < a.end;

/** Every name and attribute, with the index of its drug. */
export const spansOf = (mentions) => mentions.flatMap(({ start, end, attributes }, drug) => [
  { label: "name", start, end, drug }, ...attributes.map((attribute) => ({ ...attribute, drug })),
]);

/** The words, numbers and signs of a text. */
export function wordsOf(text) {
  let start = 0;
  return [...text.matchAll(/(\s*)([\p{L}\p{M}]+|\d+(?:[.,]\d+)*|\S|$)/gu)].flatMap(([, gap, word]) => {
    const place = { start: start + gap.length, end: start + gap.length + [...word].length };
    start = place.end;
    return word ? [{ ...place, word, opensLine: /[\r\n]/.test(gap) }] : [];
  });
}

/** The drug that some words most likely belong to. Attributes mostly follow their drug. */
export function nearestDrug(mentions, place) {
  const distances = mentions.map((m) => (m.start <= place.start ? place.start - m.end : 4 * (m.start - place.end)));
  return distances.indexOf(Math.min(...distances));
}

function clear(mentions, place) {
  for (const mention of mentions) mention.attributes = mention.attributes.filter((a) => !overlap(a, place));
}

/** Mark a drug. Over one that is already there, this only moves its edges. */
export function addName(mentions, { start, end }, neighbour) {
  const [kept, ...merged] = mentions.filter((mention) => overlap(mention, { start, end }));
  for (const mention of merged) kept.attributes.push(...mentions.splice(mentions.indexOf(mention), 1)[0].attributes);
  if (kept) Object.assign(kept, { start, end });
  else mentions.push({ start, end, status: "active", when: neighbour?.when ?? "current", action: null, attributes: [] });
  clear(mentions, { start, end });
}

/** Mark an attribute in place of those under it. Drugs that shared one of those share the new one. */
export function addAttribute(mentions, drug, { start, end }, label) {
  if (!mentions[drug]) throw new Error("Mark a drug first: select its name and press 1.");
  if (mentions.some((mention) => overlap(mention, { start, end }))) {
    throw new Error("These words hold a drug's name. Remove that drug first, or select other words.");
  }
  const under = spansOf(mentions).filter((span) => overlap(span, { start, end }));
  const owners = under.some((span) => span.drug === drug) ? under.map((span) => span.drug) : [drug];
  const role = HAS_ROLE.includes(label) ? (under.find((span) => span.label === label)?.role ?? "dose") : null;
  clear(mentions, { start, end });
  for (const owner of new Set(owners)) mentions[owner].attributes.push({ label, start, end, role });
}

export function removeAttribute(mention, place) {
  mention.attributes = mention.attributes.filter((attribute) => !same(attribute, place));
}

/** Give a span to a drug and, unless it is copied, take it from the drug that it was selected in. */
export function moveAttribute(mentions, { drug: source, ...attribute }, target, isCopy) {
  if (!isCopy) removeAttribute(mentions[source], attribute);
  removeAttribute(mentions[target], attribute);
  mentions[target].attributes.push(attribute);
}

export function setRole(mentions, place, role) {
  for (const attribute of mentions.flatMap((mention) => mention.attributes)) {
    if (same(attribute, place)) attribute.role = role;
  }
}
