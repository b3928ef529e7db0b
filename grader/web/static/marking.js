// Marking by keyboard, with a running total. The form works without this file.

const form = document.querySelector(".panel");
const score = document.getElementById("score");
const boxes = [...form.querySelectorAll("[name=item]")];
const { extra, comment, new_text: newText, new_marks: newMarks } = form.elements;
let unsaved = Boolean(form.querySelector("[role=alert]"));
let sent = false;

function changed({ target }) {
  unsaved = true;
  if (target.checked) {
    for (const box of boxes) {
      const clashes = "alone" in box.dataset || "alone" in target.dataset;
      if (box !== target && clashes) box.checked = false;
    }
  }
  const chosen = boxes.filter((box) => box.checked).map((box) => box.dataset.marks);
  const parts = [...chosen, extra.value, newMarks.value].filter((part) => part !== "");
  const sum = parts.reduce((total, part) => total + Number(part), 0);
  const bounded = Math.min(Math.max(sum, 0), Number(score.dataset.most));
  score.value = parts.length ? Number(bounded.toFixed(2)) : "–";
}

function giveNothing() {
  for (const box of boxes) box.checked = false;
  extra.value = "0";
  changed({ target: extra });
}

const go = (where) => form.requestSubmit(form.querySelector(`[name=then][value=${where}]`));
const keys = {
  0: giveNothing,
  a: () => {
    newText.closest("details").open = true;
    newText.focus();
  },
  c: () => comment.focus(),
  m: () => extra.select(),
  Enter: () => go("unmarked"),
  ArrowLeft: () => go("previous"),
  ArrowRight: () => go("next"),
};
boxes.slice(0, 9).forEach((box, at) => (keys[at + 1] = () => box.click()));

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const held = event.ctrlKey || event.metaKey;
  if (key === "Enter" && held) return go("unmarked");
  if (key === "Escape") return target.blur();
  const typing = target.matches("textarea, select, input:not([type=checkbox])");
  const pressing = key === "Enter" && target.matches("a, button, summary");
  if (typing || pressing || held || event.altKey || event.repeat || !keys[key]) return;
  event.preventDefault();
  keys[key]();
});

form.addEventListener("input", changed);
form.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = true;
  // The answer may never come, and then the marker must be able to send it again.
  setTimeout(() => (sent = false), 3000);
});
addEventListener("beforeunload", (event) => unsaved && !sent && event.preventDefault());

const reuse = document.getElementById("reuse");
if (reuse) {
  reuse.hidden = false;
  reuse.addEventListener("change", () => {
    comment.value = [comment.value.trim(), reuse.value].filter(Boolean).join("\n");
    reuse.value = "";
    comment.focus();
  });
}

for (const details of document.querySelectorAll("[data-remember]")) {
  const key = details.dataset.remember;
  details.open = sessionStorage.getItem(key) === "true";
  details.addEventListener("toggle", () => sessionStorage.setItem(key, details.open));
}

for (const input of document.querySelectorAll("[data-page]")) {
  const frame = input.closest("details").getElementsByTagName("iframe");
  const start = frame[0].src;
  // A PDF viewer reads its page only when it loads.
  const turn = () =>
    frame[0].replaceWith(Object.assign(frame[0].cloneNode(), { src: `${start}&page=${input.value}` }));
  input.parentElement.hidden = false;
  input.value = localStorage.getItem(input.dataset.page) ?? 1;
  if (input.value > 1) turn();
  input.addEventListener("change", () => {
    localStorage.setItem(input.dataset.page, input.value);
    turn();
  });
}
