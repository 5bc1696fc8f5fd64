-- The news reads the latest runs of each failing job.
CREATE INDEX runs_by_job_and_finish ON runs (job, finished);
