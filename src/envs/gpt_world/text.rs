//! The board as a model reads it. Fixed to the byte, so that scores compare with the original's.

use super::hex::Cell;
use super::rules::Game;

pub fn board_text(game: &Game, turn: u32) -> String {
    let board = &game.board;
    let (collected, key) = if game.has_key { ("yes", "collected".into()) } else { ("no", board.key.to_string()) };
    let mut text = format!(
        "Legend: @=player K=key P=goal W=wall .=open\nTurn: {turn}\nPlayer: {}\nKey collected: {collected}\n\
         Key position: {key}\nGoal position: {}\n\n",
        game.player, board.goal
    );
    let [rows, columns] = board.boundary;
    for row in 0..rows {
        let symbols: Vec<&str> =
            (row % 2..columns).step_by(2).map(|column| symbol(game, Cell { row, column })).collect();
        let indent = if row % 2 == 1 { "  " } else { "" };
        text += &format!("{row:02} {indent}{}\n", symbols.join(" - "));
    }
    text + "\nAvailable actions: UR, R, DR, DL, L, UL, Pickup"
}

fn symbol(game: &Game, cell: Cell) -> &'static str {
    if cell == game.player {
        "@"
    } else if cell == game.board.goal {
        "P"
    } else if Some(cell) == game.key() {
        "K"
    } else if game.board.open.contains(cell) {
        "."
    } else {
        "W"
    }
}
