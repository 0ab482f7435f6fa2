// Videos play at a tap, and their controls lie below the picture, where they hide none of it.
import { html, label } from "./elements.js";

const STEPS = 100; // of the slider

// Playing is refused if the browser is saving power, or if a pause comes first.
const play = (video) => video.play().catch(() => {});

function playButton(video) {
  const toggle = () => (video.paused ? play(video) : video.pause());
  const button = html("button", { type: "button", onclick: toggle });
  const show = () =>
    video.paused ? label(button, "play", "Play the video") : label(button, "pause", "Pause the video");
  video.addEventListener("play", show);
  video.addEventListener("pause", show);
  video.addEventListener("click", () => video.controls || toggle()); // native controls do it too
  video.controls = false;
  return show();
}

/** A browser cannot seek in a file from a server that sends only whole ones. These are small. */
async function loadWhole(video) {
  const response = await fetch(video.src);
  if (!response.ok) throw new Error(response.statusText);
  video.preload = "auto";
  video.src = URL.createObjectURL(await response.blob());
  await new Promise((resolve) => (video.onloadedmetadata = resolve));
}

function slider(video) {
  const input = html("input", { type: "range", max: STEPS, value: 0, "aria-label": "Time in the video" });
  let loading = null;
  input.addEventListener("input", async () => {
    video.pause();
    try {
      await (loading ??= loadWhole(video));
      video.currentTime = (video.duration * input.value) / STEPS;
    } catch {
      loading = null; // the connection is down, so the next move tries again
    }
  });
  video.addEventListener("timeupdate", () => {
    if (!video.paused || video.ended) input.value = (STEPS * video.currentTime) / video.duration;
  });
  return input;
}

function fullScreenButton(video) {
  // An iPhone has only its own way to do this.
  const onclick = () => (video.requestFullscreen ?? video.webkitEnterFullscreen).call(video);
  const button = html("button", { type: "button", onclick });
  video.addEventListener("fullscreenchange", () => {
    video.controls = document.fullscreenElement === video;
    (video.controls ? video : button).focus();
  });
  return label(button, "enlarge", "Enlarge the video");
}

/** Pause out of sight. One that loops goes on when it is back. */
function watch(video) {
  let wanted = video.loop && matchMedia("(prefers-reduced-motion: no-preference)").matches;
  new IntersectionObserver((entries) => {
    if (entries.at(-1).isIntersecting) {
      if (wanted) play(video);
      wanted = false;
    } else {
      wanted ||= video.loop && !video.paused;
      video.pause();
    }
  }).observe(video);
}

for (const video of document.querySelectorAll(".player video")) {
  video.after(html("div", { class: "scrubber" }, playButton(video), slider(video), fullScreenButton(video)));
  watch(video);
}
for (const video of document.querySelectorAll(".hero video")) {
  video.parentElement.append(playButton(video));
  watch(video);
}
