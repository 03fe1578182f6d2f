// Works the report's controls, and writes down what came of each.
(async () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const set = (id, value, event) => Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event(event));
  const changed = all("details").find(row => row.textContent.includes("pixels changed"));
  const images = [...changed.querySelectorAll("img")];
  await Promise.all(images.map(image => new Promise(done => Object.assign(image, { onload: done, onerror: done, loading: "eager" }))));
  const seen = {
    heading: all("h1")[0].textContent,
    order: all("details").map(row => row.className),
    sideBySide: images.map(image => image.naturalWidth),
    markupIsText: all("main")[0].textContent.includes("<img src=x") && !all("img[src=x]").length,
  };
  const upper = () => getComputedStyle(changed.querySelector("img + img"));
  set("mode", "wipe", "change");
  const stack = changed.querySelector(".stack");
  stack.dispatchEvent(new PointerEvent("pointermove", { clientX: stack.getBoundingClientRect().left + 30 }));
  seen.wipe = upper().clipPath;
  set("mode", "blink", "change");
  seen.blink = upper().animationName;
  const width = () => changed.querySelector("img").width, fitted = width();
  set("zoom", "4", "change");
  seen.zoom = Math.round(width() / fitted);
  set("search", "B #", "input");
  seen.found = all("details:not([hidden]) .name").map(name => name.textContent);
  document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
})();
