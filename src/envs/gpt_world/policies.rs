use super::hex::{Cell, Direction};
use super::rules::{Game, GptWorld};
use super::types::Move;
use crate::engine::{BuiltInPolicy, Explanation, HasPolicies, counted};

impl HasPolicies for GptWorld {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        BuiltInPolicy {
            name: "random",
            summary: "any of the seven actions",
            choose: |_, stream| stream.choose(&Move::ALL).into(),
            explain: |_| Explanation::without_plan("One of the seven actions, at random."),
        },
        BuiltInPolicy {
            name: "greedy",
            summary: "heads straight for its target, so walls can trap it",
            choose: |game, _| greedy_move(game).into(),
            explain: |game| explain_greedy(game),
        },
        BuiltInPolicy {
            name: "shortest",
            summary: "follows a shortest solution",
            choose: |game, _| shortest_moves(game).first().copied().unwrap_or(Move::Pickup).into(),
            explain: |game| explain_shortest(game),
        },
    ];
}

/// Moves can be undone, so a solvable board stays solvable wherever the player walks.
fn shortest_moves(game: &Game) -> Vec<Move> {
    game.board.solve(game.player, game.has_key).unwrap_or_default()
}

fn explain_shortest(game: &Game) -> Explanation {
    let moves = shortest_moves(game);
    let (mut ahead, mut plan) = (game.clone(), vec![game.player]);
    for &chosen in &moves {
        ahead.play(chosen);
        plan.push(ahead.player);
    }
    Explanation::with_plan(format!("The shortest solution has {} left.", counted(moves.len(), "turn")), plan)
}

fn greedy_move(game: &Game) -> Move {
    if game.key() == Some(game.player) {
        return Move::Pickup;
    }
    let target = game.key().unwrap_or(game.board.goal);
    let open = Direction::ALL.into_iter().filter(|&way| game.board.open.contains(game.player.neighbour(way)));
    open.min_by_key(|&way| game.player.neighbour(way).crow_distance(target)).map_or(Move::Pickup, Move::Go)
}

/// Plays ahead until the greedy policy finishes or repeats a position, which means that it would loop for ever.
fn explain_greedy(game: &Game) -> Explanation {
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
    let plan: Vec<Cell> = positions.into_iter().map(|(cell, _)| cell).chain([ahead.player]).collect();
    Explanation::with_plan(format!("{now}{outlook}"), plan)
}
