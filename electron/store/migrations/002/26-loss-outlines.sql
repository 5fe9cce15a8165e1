-- In the table, `diagnosis` lies behind `facts`, so reading it for every compaction would read all their facts too.
CREATE INDEX analysis_loss_outlines ON analysis_losses (session, step, line, totals, diagnosis);
