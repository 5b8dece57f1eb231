// Processing's menu: mending a game, and other ways round a mishap.

import { t } from "../../lib/words.js";
import { nameOf, picker } from "./pieces.js";

function adjust(screen) {
  screen.openDialog(t("cards-mend.adjust"), ({ close }) => ({
    template: "processing-adjust",
    players: screen.view.game?.players,
    async submit(event) {
      const { player, vp, mad, reason } = Object.fromEntries(new FormData(event.target));
      if (await screen.move({ do: "adjust", player: Number(player), vp: Number(vp), mad: Number(mad), reason })) close();
    },
  }));
}

function mend(screen) {
  const { game, details, table, you } = screen.view;
  const realBelt = details.lots_from === "scanned" && !details.by_tokens && game.phase !== "over";
  const realHands = you && table.playing && details.agendas_from === "scanned";
  const choice = (name, run, about) => ({ label: t(`cards-mend.${name}`, about), hint: t(`cards-mend.${name}-hint`), run });
  const emptyHand = ({ seat, name }) => choice("bot-card", () => screen.move({ do: "empty-hand", seat }), { name });
  const choices = [
    choice("lot", picker(screen, "chooseWrongLot")),
    details.agendas_from === "scanned" && choice("agenda", picker(screen, "chooseWrongAgenda")),
    realBelt && game.belt.length > 0 && choice("slot", picker(screen, "chooseSlot")),
    realBelt && choice("missing", picker(screen, "declareMissing")),
    ...(realHands ? table.seats.filter((each) => each.bot).map(emptyHand) : []),
    choice("adjust", () => adjust(screen)),
  ];
  screen.choose(t("cards-mend.mend"), choices.filter(Boolean), t("cards-mend.mistakes"));
}

async function useTokens(screen) {
  if (await screen.confirmed(t("cards-mend.tokens-title"), t("cards-mend.tokens-text"), t("cards-mend.switch"))) screen.move({ do: "use-tokens" });
}

export default function menu({ game, details, table, you }, screen) {
  const mending = { label: t("cards-mend.mend"), run: () => mend(screen) };
  if (game.phase === "over") return table.can_undo ? [mending] : [];
  const picking = you && game.phase === "pick" && !details.cards.undescribed && details.agendas_from === "scanned";
  const bots = picking ? table.seats.filter(({ seat, bot }) => bot && details.awaited.includes(seat)) : [];
  const absent = you && game.turn !== you.seat && game.turn;
  return [
    ...bots.map((bot) => ({ label: t("cards-mend.enter-for", { name: bot.name }), run: picker(screen, "hold", bot) })),
    absent && { label: t("cards-mend.vote-for", { name: nameOf(game, absent) }), run: () => screen.set({ proxy: true }) },
    mending,
    !details.by_tokens && details.lots_from === "scanned" && { label: t("cards-mend.tokens"), run: () => useTokens(screen) },
  ].filter(Boolean);
}
