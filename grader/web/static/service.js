// Every page works without this file. It adds dropping, and a result that fills in by itself.

function acceptDrops(input) {
  const checkSize = () => {
    const limit = Number(input.dataset.maxBytes);
    const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(size > limit ? `That is larger than ${limit / 2 ** 20} MB.` : "");
  };
  input.addEventListener("change", checkSize);
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    if (event.dataTransfer.files.length) input.files = event.dataTransfer.files;
    checkSize();
  });
}

async function showOutcome(progress) {
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const freshProgress = fresh.getElementById("progress");
  document.getElementById("outcome").replaceWith(fresh.getElementById("outcome"));
  progress.className = freshProgress.className;
  progress.textContent = freshProgress.textContent;
  delete progress.dataset.poll;
}

async function follow(progress) {
  const started = Date.now();
  while (progress.dataset.poll) {
    // Far back in a long queue there is no hurry, and hundreds of pages are asking.
    let pause = 5000;
    try {
      const response = await fetch(progress.dataset.poll);
      if ([401, 404].includes(response.status)) return location.reload();
      const { state, place, message } = await response.json();
      if (state === "done") return await showOutcome(progress);
      // A screen reader announces each change, even to the same words.
      if (state && progress.textContent !== message) progress.textContent = message;
      if (place || state === "running") {
        pause = Math.min(pause, Math.max(100 * (place ?? 1), (Date.now() - started) / 20));
      }
    } catch {
      // The server may be restarting. The upload is stored, so keep asking.
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

document.querySelectorAll("[data-max-bytes]").forEach(acceptDrops);
document.querySelectorAll("[data-poll]").forEach(follow);
for (const form of document.querySelectorAll("[data-busy]")) {
  const status = Object.assign(document.createElement("p"), { role: "status", className: "muted" });
  form.append(status);
  form.addEventListener("submit", () => (status.textContent = form.dataset.busy));
}
for (const input of document.querySelectorAll("[data-own-zone]")) {
  input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
