// Choosing a network, and finding the table again afterwards.

import { call, hostKey } from "./calls.js";
import { attempt, openDialog } from "../../lib/ui.js";
import { t } from "../../lib/words.js";

const strength = (signal) => (signal > -60 ? "strong" : signal > -75 ? "fair" : "weak");

/** The table comes back to the network that it is `on` with its next address, and only then moves. */
function joining({ name, address }, on, byName) {
  const link = (hostname) => {
    const url = Object.assign(new URL(`/host#key=${encodeURIComponent(hostKey.get())}`, byName), hostname && { hostname });
    return { href: url.href, site: url.host };
  };
  return { name, stayOn: !address && on !== name && on, numbered: address && link(address), named: link() };
}

export function wifi(page) {
  let networks, scanning;

  async function scan() {
    scanning = true;
    networks = (await attempt(call("GET", "/networks")))?.networks ?? networks;
    scanning = false;
    page.render();
  }

  function choose({ name = "", security }) {
    async function join({ target: { elements } }) {
      const network = { name: name || elements.network.value, password: elements.password?.value ?? "" };
      if (!(await attempt(call("POST", "/networks", network)))) return;
      // The next status may never come.
      page.status.wifi.last_join = { name: network.name, outcome: "joining" };
      dialog.close();
      page.render();
      scrollTo(0, 0);
    }
    const dialog = openDialog(name || t("office.other-network"), () => ({
      template: "host-join",
      named: Boolean(name),
      locked: security !== "open",
      join,
    }));
  }

  if (!page.status.playing) scan();
  return ({ wifi: { name, on_hotspot, hotspot, last_join }, by_name }) => ({
    now: name ? t(on_hotspot ? "office.on-hotspot" : "office.on-network", { name }) : t("office.on-no-wifi"),
    hotspot,
    joining: last_join?.outcome === "joining" && joining(last_join, name, by_name),
    failure: last_join && !["joining", "joined"].includes(last_join.outcome) && t(`office.join-${last_join.outcome}`, last_join),
    scanning,
    none: networks?.length === 0,
    scan() {
      const done = scan();
      page.render();
      return done;
    },
    networks: networks?.map((network) => ({
      key: network.name,
      locked: network.security !== "open",
      strength: t(`office.signal-${strength(network.signal)}`),
      choose: () => choose(network),
    })),
    other: () => choose({}),
  });
}
