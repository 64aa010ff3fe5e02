//! One reader per layout of problem, each giving a `Problem`.
