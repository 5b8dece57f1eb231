// Finding a ready-made strip or panel, and laying it out beside a moving picture of it.

import { call } from "./calls.js";
import { loadTemplates } from "../../lib/dom.js";
import { attempt, say } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

const SHOWS = ["lanes", "track", "digits"];
const SWITCHES = { lanes: ["reverse"], track: ["reverse"], digits: ["reverse", "upside_down", "by_rows"] };
const USUAL_COUNT = 150;
const DOT = 20;
const LONGEST_ROW = 50;
const stillPicture = matchMedia("(prefers-reduced-motion: reduce)");

/** A long strip is folded into rows, a lane to a row. */
function paint(canvas, { rows, frames, show }, players, number) {
  const [strip] = rows;
  const lane = show === "lanes" && Math.floor(strip.length / players);
  const across = lane >= LONGEST_ROW / 4 ? lane : Math.ceil(strip.length / Math.ceil(strip.length / LONGEST_ROW));
  const places = rows.length > 1 ? rows.flatMap((row, y) => row.map((led, x) => [led, x, y])) : strip.map((led, at) => [led, at % across, Math.floor(at / across) * 1.6]);
  canvas.width = DOT * Math.max(...places.map(([, x]) => x + 1));
  canvas.height = DOT * Math.max(...places.map(([, , y]) => y + 1));
  const pen = canvas.getContext("2d");
  for (const [led, x, y] of places) {
    // An LED's brightness is linear, and a screen's is not.
    const colour = [0, 2, 4].map((at) => parseInt(frames[number].substr(6 * led + at, 2), 16)).map((level) => 28 + 227 * (level / 255) ** 0.6);
    pen.fillStyle = `rgb(${colour})`;
    pen.beginPath();
    pen.arc((x + 0.5) * DOT, (y + 0.5) * DOT, DOT * 0.42, 0, 2 * Math.PI);
    pen.fill();
  }
}

export function lights(page) {
  let saved, usualMilliamps, chosen, host, controllers, picture, fault, timer;
  let [players, frame, asked, playing] = [4, 0, 0, !stillPicture.matches];

  function draw() {
    clearTimeout(timer);
    const canvas = document.querySelector(".led-picture canvas");
    if (!canvas || !picture) return;
    const { frames, frame_seconds, still } = picture;
    paint(canvas, picture, players, playing ? frame++ % frames.length : still);
    if (playing) timer = setTimeout(draw, 1000 * frame_seconds);
  }

  async function change(changes) {
    chosen = { ...chosen, ...changes };
    const mine = ++asked;
    const answer = await call("POST", "/lights/preview", { leds: chosen, players }).catch((error) => ({ error }));
    if (mine !== asked) return;
    [picture, fault] = answer.error ? [picture, answer.error.said] : [answer, null];
    page.render();
    draw();
  }

  async function store(leds, done) {
    const settings = await attempt(call("PATCH", "/settings", { leds }));
    if (!settings) return;
    saved = settings.leds;
    page.render();
    say(done);
  }

  function save() {
    // What a controller's supply could give may be too much for the Pi's.
    const pins = saved.driver === "wled" && { driver: null, host: null, max_milliamps: Math.min(saved.max_milliamps, usualMilliamps) };
    return store({ ...chosen, segments: null, ...(host ? { driver: "wled", host, simulate: false } : pins) }, t("lights.saved"));
  }

  async function look() {
    controllers = (await attempt(call("GET", "/lights/controllers")))?.controllers;
    page.render();
  }

  async function open() {
    const calls = [call("GET", "/settings"), call("GET", "/fields"), loadTemplates("/web/pages/host/lights.html")];
    const [settings, offered] = (await attempt(Promise.all(calls))) ?? [];
    if (!settings) return;
    const field = (fields, name) => fields.find(({ key }) => key === name);
    usualMilliamps = field(field(offered.fields, "leds").parts, "max_milliamps").default;
    saved = settings.leds;
    host = saved.driver === "wled" ? saved.host : "";
    const { count = USUAL_COUNT, show = null, reverse, upside_down, by_rows } = saved;
    change({ count, show, reverse, upside_down, by_rows });
  }

  const form = () => ({
    template: "lights-form",
    host,
    fault,
    look,
    save,
    count: chosen.count,
    none: controllers?.length === 0,
    controllers: controllers?.map((each) => ({
      ...each,
      key: each.host,
      on: each.host === host,
      choose() {
        host = each.host;
        return change({ count: each.count, by_rows: each.by_rows, show: each.by_rows ? "digits" : null });
      },
    })),
    typeHost: ({ target }) => (host = target.value.trim()),
    typeCount: ({ target }) => target.value && change({ count: Number(target.value), show: null }),
    shows: SHOWS.filter((show) => show !== "digits" || picture.could_be_panel).map((show) => ({
      key: show,
      label: t(`lights.show-${show}`),
      hint: t(`lights.hint-${show}`),
      on: show === picture.show,
      choose: () => change({ show }),
    })),
    switches: SWITCHES[picture.show].map((name) => ({
      key: name,
      label: t(`lights.switch-${name.replace("_", "-")}`),
      on: chosen[name],
      flip: ({ target }) => change({ [name]: target.checked }),
    })),
    tables: [3, 4, 5, 6].map((size) => ({
      size,
      on: size === players,
      choose() {
        players = size;
        change();
      },
    })),
    motion: t(playing ? "lights.pause" : "lights.play"),
    toggleMotion() {
      playing = !playing;
      page.render();
      draw();
    },
    forget: saved.count && (() => store({ count: null, show: null }, t("lights.forgotten"))),
  });

  open();
  return () => ({ template: "host-lights", form: picture && form() });
}
