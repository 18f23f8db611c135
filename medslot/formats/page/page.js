"use strict";

const rowsOf = (mark) => mark.dataset.rows.split(" ").filter(Boolean).map(Number);
const statusesOf = (row) => (row.dataset.status ?? "").split(" ");
const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function applyFilter() {
  const drug = plain(document.getElementById("drug").value);
  const status = document.getElementById("status").value;
  const isFiltered = Boolean(drug || status);
  let notes = 0;
  let mentions = 0;
  for (const section of document.querySelectorAll("section")) {
    const rows = [...section.querySelectorAll("tbody tr")];
    for (const row of rows) {
      row.hidden = !plain(row.cells[0].textContent).includes(drug) || (status !== "" && !statusesOf(row).includes(status));
    }
    for (const mark of section.querySelectorAll("mark")) {
      mark.classList.toggle("filtered", isFiltered && rowsOf(mark).every((row) => rows[row].hidden));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    section.hidden = isFiltered && shown === 0;
    notes += section.hidden ? 0 : 1;
    mentions += shown;
  }
  const count = document.getElementById("count");
  count.textContent = `${counted(mentions, count.dataset.row)} in ${counted(notes, "note")}`;
}

// Pointing at a row outlines its words in the note.
function point(event) {
  const row = event.target.closest("tbody tr");
  for (const mark of row ? row.closest("section").querySelectorAll("mark") : []) {
    mark.classList.toggle("pointed", event.type === "mouseover" && rowsOf(mark).includes(row.sectionRowIndex));
  }
}

document.addEventListener("DOMContentLoaded", applyFilter);
document.addEventListener("input", applyFilter);
document.addEventListener("mouseover", point);
document.addEventListener("mouseout", point);
