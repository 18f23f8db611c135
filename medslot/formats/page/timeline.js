function toggle(bar) {
  const section = bar.closest("section");
  const opens = bar.getAttribute("aria-expanded") !== "true";
  for (const other of section.querySelectorAll("[data-era]")) {
    other.setAttribute("aria-expanded", opens && other === bar);
  }
  for (const words of section.querySelectorAll("aside")) {
    words.hidden = !(opens && words.dataset.of === bar.dataset.era);
    if (!words.hidden) words.scrollIntoView({ block: "nearest" });
  }
}

document.addEventListener("click", ({ target }) => {
  const bar = target.closest("[data-era]");
  if (bar) toggle(bar);
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("g") && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    toggle(event.target);
  }
});

document.addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const section of document.querySelectorAll("section")) {
    const isPatient = section.dataset.patient.toLowerCase().includes(wanted);
    const lanes = [...section.querySelectorAll(".lane")];
    for (const lane of lanes) lane.hidden = !isPatient && !lane.dataset.names.toLowerCase().includes(wanted);
    section.hidden = lanes.every((lane) => lane.hidden);
  }
});
