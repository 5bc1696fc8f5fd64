-- What a replay planned is never sent.
ALTER TABLE actions ADD COLUMN from_replay INTEGER NOT NULL DEFAULT 0;

-- Where bot/collect/steady_clock.c starts from, so that even the first pass can tell that the clock has jumped.
INSERT INTO named_values VALUES ('clock.seen', unixepoch ()), ('clock.confirmed', unixepoch ());
