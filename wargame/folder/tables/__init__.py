"""From a CSV file or a workbook to rows with named cells."""
