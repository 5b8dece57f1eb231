// Processing's menu: mending a game, and other ways round a mishap.

import { choose, confirmed, openDialog } from "../../lib/ui.js";
import { lazily, nameOf } from "./pieces.js";

function adjust(screen) {
  openDialog("Adjust a score", ({ close }) => ({
    template: "processing-adjust",
    players: screen.view.game?.players,
    async submit(event) {
      const { player, vp, mad, reason } = Object.fromEntries(new FormData(event.target));
      if (await screen.move({ do: "adjust", player: Number(player), vp: Number(vp), mad: Number(mad), reason })) close();
    },
  }));
}

async function mend(screen) {
  const [{ among, chooseCard, isBlank }, describe] = await Promise.all([lazily("lists"), lazily("describe.js")]);
  const { game, details, table, you } = screen.view;
  const realBelt = details.lots_from === "scanned" && !details.by_tokens && game.phase !== "over";
  const fromList = (question, select, then, blank) => () => chooseCard(screen, { question, select, then, blank });
  const onBelt = game.belt.map((lot) => lot.card);

  const swap = ({ slot, card }) => ({
    label: `${slot}: ${details.lots[card].name}`,
    run: fromList(
      `What is really in slot ${slot}?`,
      ({ lots, in_deck }) => among(lots, [...in_deck, ...onBelt]).filter((lot) => lot.id !== card),
      (lot) => {
        const lay = () => screen.move({ do: "swap", slot, card: lot.id });
        return isBlank(lot) ? describe.describeLot(screen, lot, lay) : lay();
      },
      "A new lot",
    ),
  });
  const realHands = you && table.playing && details.agendas_from === "scanned";
  const emptyHand = ({ seat, name }) => ({
    label: `${name} has a wrong card`,
    hint: "Its hand is emptied, to be entered again.",
    run: () => screen.move({ do: "empty-hand", seat }),
  });
  const choices = [
    {
      label: "Correct a lot",
      hint: "Its icons or spaces were entered wrongly.",
      run: fromList("Which lot is wrong?", ({ lots }) => lots, (lot) => describe.describeLot(screen, lot)),
    },
    details.agendas_from === "scanned" && {
      label: "Correct an agenda",
      hint: "One that has been revealed. It is scored again.",
      run: fromList("Which agenda is wrong?", ({ agendas, shown }) => among(agendas, shown), (card) => describe.describeAgenda(screen, card)),
    },
    realBelt && onBelt.length > 0 && {
      label: "A slot holds another lot",
      hint: "The votes stay where they are.",
      run: () => choose("Which slot?", game.belt.map(swap)),
    },
    realBelt && {
      label: "A lot is missing",
      hint: "Under the sofa, presumably. The game goes on without it.",
      run: fromList(
        "Which lot is missing?",
        ({ lots, in_deck }) => among(lots, in_deck),
        (lot) => screen.move({ do: "missing", card: lot.id }),
        "A lot that was never described",
      ),
    },
    ...(realHands ? table.seats.filter((each) => each.bot).map(emptyHand) : []),
    { label: "Adjust a score", hint: "With a reason that everyone sees.", run: () => adjust(screen) },
  ];
  choose("Mend the game", choices.filter(Boolean), "Mistakes are human. Corrections are announced.");
}

async function useTokens(screen) {
  const text = "Hands and scores are kept. From here you vote by hand, and tell the companion where each lot ends up.";
  if (await confirmed("Switch to real tokens?", text, "Switch")) screen.move({ do: "use-tokens" });
}

export default function menu({ game, details, table, you }, screen) {
  const mending = { label: "Mend the game", run: () => mend(screen) };
  if (game.phase === "over") return table.can_undo ? [mending] : [];
  const picking = you && game.phase === "pick" && !details.describe && details.agendas_from === "scanned";
  const bots = picking ? table.seats.filter(({ seat, bot }) => bot && details.awaited.includes(seat)) : [];
  return [
    ...bots.map((bot) => ({ label: `Enter ${bot.name}’s agenda`, run: async () => (await lazily("lists")).holdForBot(screen, bot) })),
    you && game.turn && game.turn !== you.seat && { label: `Vote for ${nameOf(game, game.turn)}`, run: () => screen.set({ proxy: true }) },
    mending,
    !details.by_tokens && details.lots_from === "scanned" && { label: "Switch to real tokens", run: () => useTokens(screen) },
  ].filter(Boolean);
}
