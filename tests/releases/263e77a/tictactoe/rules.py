LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
EMPTY = " " * 9


def winner(board: str) -> str:
    rows = ({board[cell] for cell in line} for line in LINES)
    return next((row.pop() for row in rows if row in ({"X"}, {"O"})), "")


def turn(board: str) -> str:
    """Whose move it is, or "" once the game is over."""
    if winner(board) or " " not in board:
        return ""
    return "X" if board.count("X") == board.count("O") else "O"


def play(board: str, cell: int, mark: str) -> str:
    """The board after that move, or as it was if the move is not allowed."""
    if mark != turn(board) or board[cell] != " ":
        return board
    return board[:cell] + mark + board[cell + 1 :]
