"""The analyses: settings and cohorts in, a plain result out."""
