// Keeps #waiting up to date, and shows the whole page afresh once it has gone.

for (let pause = 500; ; pause = Math.min(2 * pause, 5000)) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  // The server may be restarting.
  const html = await fetch(location.href).then((response) => response.text(), () => null);
  if (html === null) continue;
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("waiting");
  if (!fresh) break;
  document.getElementById("waiting").replaceWith(fresh);
}
location.reload();
