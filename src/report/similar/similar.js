// A click on a matching part brings its partner level with it. Without this, the link still leads there.
document.getElementById("similarity")?.addEventListener("click", (event) => {
  const part = event.target instanceof Element ? event.target.closest(".alike-code a") : null;
  const partner = document.getElementById(part?.getAttribute("href")?.slice(1) ?? "");
  if (!part || !partner) return;
  event.preventDefault();
  const gap = () => partner.getBoundingClientRect().top - part.getBoundingClientRect().top;
  partner.closest(".alike-code")?.scrollBy(0, gap());
  // The partner's side may have no room left to move.
  part.closest(".alike-code")?.scrollBy(0, -gap());
  document.querySelector(".alike-chosen")?.classList.remove("alike-chosen");
  part.classList.add("alike-chosen");
  partner.focus();
});
