# Each format has a case of valid values, and one of which every value must fail.
expect_column_values_to_match_format:
  arguments: {column_name: x, format: email}
  columns: {x: text}
  passing: {rows: [a@b.co, "o'neil+tag@mail.example-site.org", josé@bücher.de, 山田@例え.jp]}
  failing: {rows: ["", a, a@b, "@b.co", a@@b.co, a..b@c.co, .a@b.co, a@-b.co, a@b.co., "a b@c.co", "a@b.co\n"], failures: 11}
  invisible_characters: {rows: ["a@b.co\u200b", "\ufeffa@b.co", "a\u3000b@c.co", "a@b.co\u2028", "a\ufffd@b.co", "“a@b.co”"], failures: 6}
  nulls: {rows: [null], status: pass, rows_skipped: 1}
  empty: {status: pass}
  uuid: {arguments: {format: UUID}, rows: [123e4567-e89b-12d3-A456-426614174000, 00000000-0000-0000-0000-000000000000], status: pass}
  not_uuid:
    arguments: {format: uuid}
    rows: [123e4567e89b12d3a456426614174000, "{123e4567-e89b-12d3-a456-426614174000}", g23e4567-e89b-12d3-a456-426614174000, 123e4567-e89b-12d3-a456-4266141740000]
    failures: 4
  url:
    arguments: {format: url}
    rows: ["https://example.org", "ftp://u:p@host:21/a?b=c#d", "http://[::1]:65535/", "http://example.org?q", "s3://my-bucket/key"]
    status: pass
  not_url:
    arguments: {format: url}
    rows: [example.org, "http://", "http:///a", "http://a b", "http://a/b c", "mailto:a@b.co", "http://a:x", "http://a..b", "http://a:65536"]
    failures: 9
  ipv4: {arguments: {format: ipv4}, rows: [0.0.0.0, 255.255.255.255, 192.0.2.10], status: pass}
  not_ipv4: {arguments: {format: ipv4}, rows: [256.0.0.1, 1.2.3, 1.2.3.4.5, 01.2.3.4, 1.2.3.4/8, "::1", 1x2x3x4], failures: 7}
  ipv6:
    arguments: {format: ipv6}
    rows: ["::", "::1", "1::", "2001:DB8::8a2e:370", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6:7::", "::2:3:4:5:6:7:8", "::ffff:192.0.2.1", "1:2:3:4:5:6:192.0.2.1"]
    status: pass
  not_ipv6:
    arguments: {format: ipv6}
    rows: [":", ":::", "1::2::3", "1:2:3:4:5:6:7", "1:2:3:4:5:6:7:8:9", "1:2:3:4::5:6:7:8", "12345::", "::g", "::256.0.0.1", 192.0.2.1]
    failures: 10
  ip_address: {arguments: {format: ip_address}, rows: [192.0.2.1, "::1"], status: pass}
  not_ip_address: {arguments: {format: ip_address}, rows: [192.0.2.1x, "x::1"], failures: 2}
  iso_date: {arguments: {format: iso_date}, rows: ["2024-02-29", "2000-02-29", "1999-12-31", "2023-04-30"], status: pass}
  not_iso_date:
    arguments: {format: iso_date}
    rows: ["2023-02-29", "1900-02-29", "2024-02-30", "2024-04-31", "2024-13-01", "2024-01-00", "2024-1-1", "20240101", "2024-01-01T00:00"]
    failures: 9
  json: {arguments: {format: json}, rows: ['{"a": [1, null, true]}', "null", "-1E5", '"NaN,]"', '["\"", "n"]', " [] "], status: pass}
  not_json: {arguments: {format: json}, rows: ["", "{a: 1}", "[1,]", '{"a": 1,}', NaN, "[-Infinity]", "'a'", "[1] 2", "01"], failures: 9}
