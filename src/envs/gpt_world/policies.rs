use super::hex::{Cell, Direction};
use super::rules::{Game, GptWorld};
use super::types::Move;
use crate::engine::{Explanation, Policy, counted};

pub const POLICIES: &[Policy<GptWorld>] = &[
    Policy {
        name: "random",
        summary: "any of the seven actions",
        choose: |_, stream| stream.choose(&Move::ALL).into(),
        explain: |_| Explanation::without_plan("One of the seven actions, at random."),
    },
    Policy {
        name: "greedy",
        summary: "heads straight for its target, so walls can trap it",
        choose: |game, _| greedy_move(game).into(),
        explain: |game| explain_greedy(game),
    },
    Policy {
        name: "shortest",
        summary: "follows a shortest solution",
        choose: |game, _| shortest_moves(game).first().copied().unwrap_or(Move::Pickup).into(),
        explain: |game| explain_shortest(game),
    },
];

/// Moves can be undone, so a solvable board stays solvable wherever the player walks.
fn shortest_moves(game: &Game) -> Vec<Move> {
    game.board.solve(game.player, game.has_key).unwrap_or_default()
}

fn explain_shortest(game: &Game) -> Explanation<Vec<Cell>> {
    let moves = shortest_moves(game);
    let (mut ahead, mut plan) = (game.clone(), vec![game.player]);
    for &chosen in &moves {
        ahead.play(chosen);
        plan.push(ahead.player);
    }
    Explanation { reason: format!("The shortest solution has {} left.", counted(moves.len(), "turn")), plan }
}

fn greedy_move(game: &Game) -> Move {
    if game.key() == Some(game.player) {
        return Move::Pickup;
    }
    let target = game.key().unwrap_or(game.board.goal);
    let open = Direction::ALL.into_iter().filter(|&way| game.board.open.contains(game.player.neighbour(way)));
    open.min_by_key(|&way| game.player.neighbour(way).crow_distance(target)).map_or(Move::Pickup, Move::Go)
}

/// Plays ahead until it finishes or comes back to a position, from which it would go round for ever.
fn explain_greedy(game: &Game) -> Explanation<Vec<Cell>> {
    let (mut ahead, mut positions) = (game.clone(), Vec::new());
    while !ahead.is_solved() && !positions.contains(&(ahead.player, ahead.has_key)) {
        positions.push((ahead.player, ahead.has_key));
        ahead.play(greedy_move(&ahead));
    }
    let now = match game.key() {
        Some(key) if key == game.player => "It stands on the key.",
        Some(_) => "Nearest the key as the crow flies.",
        None => "Nearest the goal as the crow flies.",
    };
    let outlook = if ahead.is_solved() { "" } else { " Walls will trap it." };
    let plan = positions.into_iter().map(|(cell, _)| cell).chain([ahead.player]).collect();
    Explanation { reason: format!("{now}{outlook}"), plan }
}
