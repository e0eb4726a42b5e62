"""From bytes to records: delimited text, JSON, XML, Excel, Parquet, zips and folders."""
