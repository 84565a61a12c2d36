"""What can be asked of a fit: statistics, residuals, held-out error and the working."""
