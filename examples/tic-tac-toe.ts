enum Mark { None = "·", You = "X", Card = "O" }

const LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const fresh = (): Mark[] => Array(9).fill(Mark.None);
const line = (board: Mark[], mark: Mark) => LINES.find(cells => cells.every(cell => board[cell] === mark));

state.board = fresh();

/** Win if it can, else block, else take the best free cell. A fork beats it. */
function answer(board: Mark[]): number | undefined {
  const free = [4, 0, 2, 6, 8, 1, 3, 5, 7].filter(cell => board[cell] === Mark.None);
  const winning = (mark: Mark) => free.find(cell => line(board.with(cell, mark), mark));
  return winning(Mark.Card) ?? winning(Mark.You) ?? free[0];
}

function outcome(): string | undefined {
  if (line(state.board, Mark.You)) return "You win";
  if (line(state.board, Mark.Card)) return "The card wins";
  if (!state.board.includes(Mark.None)) return "A draw";
}

ui.css(`.board { display: grid; grid-template-columns: repeat(3, 44px); gap: 4px }`);

ui.mount({
  describe() {
    const board: Mark[] = state.board;
    const won = line(board, Mark.You) ?? line(board, Mark.Card);
    const cells = board.map((mark, cell) => button(`${cell}`, { text: mark, on: won?.includes(cell) }));
    return col([
      el("div", cells, { class: "board" }),
      row([text(outcome() ?? "Your move"), button("new", "New game")], { gap: "md" }),
    ], { gap: "md" });
  },
  onEvent({ key }) {
    if (key === "new") state.board = fresh();
    else if (!outcome() && state.board[key] === Mark.None) {
      state.board[key] = Mark.You;
      if (!outcome()) state.board[answer(state.board)!] = Mark.Card;
    }
  },
});
