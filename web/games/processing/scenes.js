// The small scenes: the grinder, the beam, the open gate, the filing cabinet and the winner's desk.

const MOST_ACTORS = 4;

/** `icons` go through it. A new `key` plays it again, and with no icons it stands idle. */
export function scene(name, icons = [], key = null) {
  const cast = icons.slice(0, MOST_ACTORS).map((icon, place, all) => ({ icon, place, size: all.length }));
  return { template: "processing-scene", key, scene: name, playing: cast.length > 0, set: { template: `processing-scene-${name}`, cast } };
}

/** Hipsters and cows take turns, so that a crowd cut short still has both. */
export function riders({ hipsters, cows }) {
  const turns = Array.from({ length: MOST_ACTORS }, (_, place) => [place < hipsters && "hipster", place < cows && "cow"]);
  return turns.flat().filter(Boolean);
}
