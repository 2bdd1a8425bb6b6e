"""What every package's HTML is made with: templates, style sheets, the theme, and views and pictures for a cell."""
