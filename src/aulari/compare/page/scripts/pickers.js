// Showing the one panel of a picker that its control names.

export function startPicker(picker) {
  const panels = picker.querySelectorAll(":scope > .panel");
  const choice = picker.querySelector(":scope > .choice");
  if (!choice) return;
  const show = () => {
    const chosen = Number(choice.querySelector(":checked").value);
    panels.forEach((panel, index) => panel.classList.toggle("current", index === chosen));
  };
  choice.addEventListener("change", show);
  // After a reload or a step back, a browser may bring back the reader's choice.
  addEventListener("pageshow", show);
}
