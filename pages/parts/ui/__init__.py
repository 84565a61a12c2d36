"""What every screen is built from: settings, controls, charts and text."""
