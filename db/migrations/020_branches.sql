-- bot/model/run.h explains the columns.
ALTER TABLE runs ADD COLUMN branch TEXT;
ALTER TABLE runs ADD COLUMN pull_request INTEGER NOT NULL DEFAULT 0;
