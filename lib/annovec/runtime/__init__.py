"""What every other folder needs: errors, checks of settings, parallel jobs, and keys for the code that runs."""
