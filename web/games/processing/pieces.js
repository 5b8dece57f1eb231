// What the phone and the display both draw.

import { load } from "../../lib/dom.js";
import { attempt } from "../../lib/ui.js";
import { t } from "../../lib/words.js";
import { FATES, lotFace } from "./face.js";

const SLOTS = ["A", "B", "C", "D", "E"];

export const picker = (screen, name, ...more) => screen.opener("games/processing/picker", name, ...more);
export const playerOf = (game, seat) => game.players.find((each) => each.seat === seat);
export const nameOf = (game, seat) => playerOf(game, seat)?.name;

/** A file's exports, once it has come. The screen is drawn again then. */
export const loaded = (screen, file) => screen.fetched(`processing/${file}`, () => load(`/web/games/processing/${file}`));

export const bins = ({ hipsters, cows }) =>
  FATES.map((fate) => {
    const said = { hipsters: t("belt.hipsters-sent", { count: hipsters[fate] }), cows: t("belt.cows-sent", { count: cows[fate] }) };
    return { fate, label: t(`belt.done-${fate}`), hipsters: hipsters[fate], cows: cows[fate], said };
  });

export function players({ game, details, table }, screen) {
  const counted = !details.by_tokens && ["flip", "vote"].includes(game.phase);
  return game.players.map((player) => ({
    ...player,
    key: player.seat,
    awaited: details.awaited.includes(player.seat),
    overseer: player.seat === game.overseer,
    scanning: table.scanning === player.seat,
    bot: table.seats.some((each) => each.seat === player.seat && each.bot),
    purse: counted ? FATES.map((fate) => token(player, fate)) : [],
    explain: !screen.replay && screen.opener("games/processing/scores", "explain", player.seat),
  }));
}

function token({ tokens }, fate) {
  return { fate, left: tokens[fate], spent: !tokens[fate], label: t(`belt.fate-${fate}`), note: t("belt.left", { count: tokens[fate] }) };
}

/** There is one choice, and it is the table's. This screen only runs ahead by what it has just sent. */
export function choice({ details }, screen) {
  const sent = screen.pending.filter((move) => move.do === "choose");
  return Object.assign({ slot: details.chosen_slot, doubled: details.chosen_double ?? false }, ...sent);
}

/** The fate buttons of `voter`, which work only when `due`. */
export function ballot(view, screen, voter, due) {
  const { slot, doubled } = choice(view, screen);
  const lot = due && view.game.belt.find((each) => each.slot === slot);
  const send = voter.seat === view.you?.seat ? screen.move : screen.moveForTable;
  return {
    template: "processing-ballot",
    // New buttons for each turn, so that the focus does not stay on one that has been disabled.
    key: due && view.prompt,
    fates: FATES.map((fate) => ({
      ...token(voter, fate),
      off: !lot || !voter.tokens[fate],
      run: () => send({ do: "vote", seat: voter.seat, lot: lot.card, fate, doubled }),
    })),
    doubled: due && doubled,
    idle: !due,
    double: voter.doubler && (() => screen.move({ do: "choose", doubled: !doubled })),
  };
}

/** What the voter has half chosen, or else what has just happened, as sentences. */
export function lately(view, screen) {
  const { game, details } = view;
  const { slot, doubled } = choice(view, screen);
  const vote = details.last_vote;
  const name = nameOf(game, game.turn);
  if (slot) return [t(doubled ? "belt.choosing-doubled" : "belt.choosing", { name, slot })];
  if (doubled) return [t("belt.doubling", { name })];
  const voted = vote && t(vote.doubled ? `belt.voted-twice-${vote.fate}` : `belt.voted-${vote.fate}`, { name: nameOf(game, vote.seat), slot: vote.slot });
  return [voted, ...details.tallies.map((tally) => tally.text)].filter(Boolean);
}

export function stage({ game, details, table }) {
  if (game.phase === "over") return t("belt.stage-over");
  if (game.phase === "draft") return t("belt.stage-draft");
  const round = table.practice ? t("belt.stage-practice") : t("belt.stage-round", { round: game.round });
  return game.phase === "pick" || details.by_tokens ? round : t("belt.stage-vote", { round, vote: details.lap });
}

/** What the reveal adds to a screen: while it is staged, everything. Its files are fetched during the picks. */
export function reveal(view, screen) {
  const { game, table } = view;
  if (game.round === 1 && !["pick", "over"].includes(game.phase)) return {};
  const ceremony = (table.beat || game.phase === "pick") && loaded(screen, "ceremony");
  const review = loaded(screen, "review")?.review(view, screen);
  return table.beat ? { staged: true, ...ceremony?.present(view, screen) } : { ...review };
}

export const endPractice = ({ table }, screen) => table.practice && (() => attempt(screen.api.delete("/games/live")));

export const lesson = (view, screen) => view.table.coach && loaded(screen, "coach.js")?.lesson(view, screen);

export function leader(votes) {
  const leaders = FATES.filter((fate) => FATES.every((other) => votes[fate] >= votes[other]));
  return leaders.length === 1 ? leaders[0] : "tie";
}

function worth(agenda, lot) {
  return FATES.map((fate) => {
    const total = (track) => agenda.scores.reduce((sum, score) => sum + (score.fate === fate ? (score[track] ?? 0) * lot[score.kind] : 0), 0);
    return { fate, label: t(`belt.done-${fate}`), vp: total("vp"), mad: total("mad") };
  });
}

/** Real lots in their slots as they lie, or dealt ones in a queue. With an `agenda`, each lot says what each fate would bring it. */
export function belt(view, screen, mayChoose, agenda) {
  const { game, details } = view;
  const { slot: chosen, doubled } = choice(view, screen);
  const lots = game.belt.map(({ card, slot, votes }, place) => {
    const fate = details.round_end_slots.includes(slot) ? leader(votes) : "stays";
    return {
      key: card,
      slot,
      place,
      face: lotFace(details.lots[card], votes),
      queue: t(`belt.place-${place + 1}`),
      outlook: fate,
      prospect: t(`belt.done-${fate}`),
      worth: agenda ? worth(agenda, details.lots[card]) : [],
      chooser: slot === chosen && game.turn,
      chosen: slot === chosen,
      doubled,
      idle: !mayChoose,
      choose: mayChoose && (() => screen.move({ do: "choose", slot })),
    };
  });
  const dealt = details.lots_from === "dealt";
  const inSlot = (slot) => lots.find((lot) => lot.slot === slot) ?? { key: slot, slot, face: null, next: slot === details.next_slot };
  return { template: "processing-belt", dealt, lots: dealt ? lots : SLOTS.map(inSlot) };
}

/** What any screen can do in place of the reader. A game with no real cards loads nothing for it. */
export function actions(view, screen) {
  const { lots_from, agendas_from, cards } = view.details;
  if (lots_from === "dealt" && agendas_from === "dealt") return {};
  return { describing: Boolean(cards.undescribed), ...loaded(screen, "real-cards")?.present(view, screen) };
}
