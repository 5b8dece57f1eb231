// The four endings, with any Suggestion that was shown.

import { t } from "../../lib/words.js";

export default function recap({ game, details }) {
  const player = (seat) => game.players.find((each) => each.seat === seat);
  const remark = ({ seat, title }) => [seat, { outcome: title, remark: t(seat === details.liaison ? "rat-race.as-liaison" : "rat-race.as-worker") }];
  return {
    remarks: Object.fromEntries(details.endings.map(remark)),
    endings: details.endings.map(({ seat, teller, fate, verdict, suggestion }) => ({
      seat,
      name: player(seat).name,
      job: details.real_jobs[seat],
      rating: fate.rating,
      fateName: fate.said[0],
      fateText: fate.said[1],
      averted: player(seat).outcome !== "fate",
      verdict,
      suggestion,
      author: suggestion && player(teller).name,
    })),
  };
}
