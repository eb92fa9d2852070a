-- A ledger as the first release left it, with /home/dev for the user's home. It is valid on both databases.
CREATE TABLE migrations (name TEXT PRIMARY KEY);
INSERT INTO migrations VALUES
('0001_core.sql'),
('0002_observer.sql'),
('0003_steering.sql'),
('0005_pauses.sql'),
('0007_team.sql'),
('0008_page.sql');
CREATE TABLE people ( id TEXT PRIMARY KEY, name TEXT NOT NULL, timezone TEXT NOT NULL );
INSERT INTO people VALUES
('self', '', '');
CREATE TABLE projects ( id TEXT PRIMARY KEY, name TEXT NOT NULL, root TEXT NOT NULL, remote TEXT NOT NULL );
INSERT INTO projects VALUES
('p_7555e4c5091ea4d1', 'shop', '/home/dev/shop', 'example.com/acme/shop');
CREATE TABLE project_keys ( key TEXT PRIMARY KEY, project_id TEXT NOT NULL, birth TEXT NOT NULL );
INSERT INTO project_keys VALUES
('remote:example.com/acme/shop', 'p_7555e4c5091ea4d1', ''),
('folder:/home/dev/shop', 'p_7555e4c5091ea4d1', 'unknown');
CREATE TABLE conversations ( id TEXT PRIMARY KEY, person_id TEXT NOT NULL, client TEXT NOT NULL, session TEXT NOT NULL, project_id TEXT NOT NULL, path TEXT NOT NULL, folder TEXT NOT NULL, history BOOLEAN NOT NULL, live_since TIMESTAMPTZ NOT NULL, events BIGINT NOT NULL, records BIGINT NOT NULL, turns BIGINT NOT NULL, observed BIGINT NOT NULL, started_at TIMESTAMPTZ NOT NULL, updated_at TIMESTAMPTZ NOT NULL, opened_at TIMESTAMPTZ NOT NULL, compacted_at TIMESTAMPTZ NOT NULL );
INSERT INTO conversations VALUES
('s_b4ad952c4370f9ac', 'self', 'claude-code', 'E2AKRJ4TJZSLV2EZ6PSPPVDWFJ', 'p_7555e4c5091ea4d1', '', '/home/dev/shop', FALSE, '0001-01-01 00:00:00+00:00', 12, 12, 6, 12, '2026-09-04 15:15:43.655943+00:00', '2026-09-04 15:15:43.778351+00:00', '2026-09-04 15:15:43.651333+00:00', '0001-01-01 00:00:00+00:00'),
('s_d5150e5c381288e6', 'self', 'claude-code', 'KAFQLVCZNCQK6NPWY3CKC6MBCG', 'p_7555e4c5091ea4d1', '', '/home/dev/shop', FALSE, '0001-01-01 00:00:00+00:00', 6, 6, 3, 6, '2026-09-04 15:15:43.857375+00:00', '2026-09-04 15:15:43.894208+00:00', '2026-09-04 15:15:43.853361+00:00', '0001-01-01 00:00:00+00:00'),
('s_a85388cd1ba233b8', 'self', 'claude-code', '6513270e-269e-4d37-b2a7-4de452e6b438', 'p_7555e4c5091ea4d1', '', '/home/dev/shop', TRUE, '0001-01-01 00:00:00+00:00', 12, 12, 3, 12, '2026-12-14 09:12:07+00:00', '2026-09-04 15:15:43.999766+00:00', '0001-01-01 00:00:00+00:00', '0001-01-01 00:00:00+00:00'),
('s_9800f59c422825dd', 'self', 'claude-code', 'cc4169a3-ae3a-4b7f-9fe0-1893f3aed0b6', 'p_7555e4c5091ea4d1', '', '/home/dev/shop', TRUE, '0001-01-01 00:00:00+00:00', 12, 12, 4, 12, '2026-12-17 09:12:39+00:00', '2026-09-04 15:15:44.006394+00:00', '0001-01-01 00:00:00+00:00', '0001-01-01 00:00:00+00:00'),
('s_75aadd5fbedf47d3', 'self', 'claude-code', '92b1d3f2-8ede-4d7a-83ba-ea9e13deef86', 'p_7555e4c5091ea4d1', '', '/home/dev/shop', TRUE, '0001-01-01 00:00:00+00:00', 11, 11, 3, 11, '2026-12-15 09:12:24+00:00', '2026-09-04 15:15:44.010758+00:00', '0001-01-01 00:00:00+00:00', '0001-01-01 00:00:00+00:00');
CREATE TABLE transcripts ( id TEXT PRIMARY KEY, client TEXT NOT NULL, path TEXT NOT NULL, session TEXT NOT NULL, folder TEXT NOT NULL, hooked_at TIMESTAMPTZ NOT NULL, conversation_id TEXT NOT NULL, position TEXT NOT NULL, records BIGINT NOT NULL, unreadable BIGINT NOT NULL, stamp TEXT NOT NULL, read_at TIMESTAMPTZ NOT NULL );
INSERT INTO transcripts VALUES
('f_96038be10c024c40', 'claude-code', '/home/dev/.claude/projects/shop/E2AKRJ4TJZSLV2EZ6PSPPVDWFJ.jsonl', 'E2AKRJ4TJZSLV2EZ6PSPPVDWFJ', '/home/dev/shop', '2026-09-04 15:15:43.766919+00:00', 's_b4ad952c4370f9ac', '{"turn":{"o":3605,"l":10,"r":10},"done":4309,"print":"f_f4b988e7768d72ab"}', 12, 0, '4310@1799075743749360807', '2026-09-04 15:15:43.779087+00:00'),
('f_50f892ebe5915fc6', 'claude-code', '/home/dev/.claude/projects/shop/KAFQLVCZNCQK6NPWY3CKC6MBCG.jsonl', 'KAFQLVCZNCQK6NPWY3CKC6MBCG', '/home/dev/shop', '2026-09-04 15:15:43.904131+00:00', 's_d5150e5c381288e6', '{"turn":{"o":1428,"l":4,"r":4},"done":2133,"print":"f_94f4c26efbb2611e"}', 6, 0, '2134@1799075743877360801', '2026-09-04 15:15:43.89518+00:00'),
('f_1148084b41ee9158', 'claude-code', '/home/dev/samples/invoices.jsonl', '', '', '0001-01-01 00:00:00+00:00', 's_75aadd5fbedf47d3', '{"turn":{"o":5180,"l":10,"r":10},"done":6195,"print":"f_ee0a6b93d13866e3"}', 12, 0, '6196@1799075743961360797', '2026-09-04 15:15:44.012748+00:00'),
('f_7ba499603170aa6d', 'claude-code', '/home/dev/samples/packages.jsonl', '', '', '0001-01-01 00:00:00+00:00', 's_a85388cd1ba233b8', '{"turn":{"o":4128,"l":8,"r":8},"done":6190,"print":"f_b640c57f05ae51e0"}', 12, 0, '6191@1799075743967074204', '2026-09-04 15:15:44.012526+00:00'),
('f_746f5e34ad70e3ce', 'claude-code', '/home/dev/samples/release.jsonl', '', '', '0001-01-01 00:00:00+00:00', 's_9800f59c422825dd', '{"turn":{"o":5030,"l":10,"r":10},"done":5955,"print":"f_24176a82fef22e40"}', 12, 0, '5956@1799075743967442073', '2026-09-04 15:15:44.012695+00:00');
CREATE TABLE events ( conversation_id TEXT NOT NULL, seq BIGINT NOT NULL, record BIGINT NOT NULL, id TEXT NOT NULL, turn_id TEXT NOT NULL, line BIGINT NOT NULL, role TEXT NOT NULL, kind TEXT NOT NULL, tool TEXT NOT NULL, branch TEXT NOT NULL, at TIMESTAMPTZ NOT NULL, text TEXT NOT NULL, PRIMARY KEY (conversation_id, record, seq) );
INSERT INTO events VALUES
('s_b4ad952c4370f9ac', 1, 1, 'e_4ad8daaa4f8a6681', 't_527e407c8d92fcbf', 1, 'user', 'text', '', 'main', '2026-09-04 15:15:43.675022+00:00', 'remember that the canary region is eu-north'),
('s_b4ad952c4370f9ac', 2, 2, 'e_79116a5cb7b091d8', 't_527e407c8d92fcbf', 2, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.67512+00:00', 'Noted.'),
('s_b4ad952c4370f9ac', 3, 3, 'e_e4704b6ab7b275a2', 't_962410b443886416', 3, 'user', 'text', '', 'main', '2026-09-04 15:15:43.755386+00:00', 'Add a page for report 0'),
('s_b4ad952c4370f9ac', 4, 4, 'e_51f726363f1f40f0', 't_962410b443886416', 4, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.755453+00:00', 'Done.'),
('s_b4ad952c4370f9ac', 5, 5, 'e_e6b1929ea5412597', 't_a2d2e8dc591ffc28', 5, 'user', 'text', '', 'main', '2026-09-04 15:15:43.755475+00:00', 'No, that''s wrong. I said to run the tests.'),
('s_b4ad952c4370f9ac', 6, 6, 'e_89f26529b87d782c', 't_a2d2e8dc591ffc28', 6, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.755496+00:00', 'Done.'),
('s_b4ad952c4370f9ac', 7, 7, 'e_312c7e972340d179', 't_e82ed85677ed04c9', 7, 'user', 'text', '', 'main', '2026-09-04 15:15:43.75552+00:00', 'No, that''s wrong. I said to run the tests.'),
('s_b4ad952c4370f9ac', 8, 8, 'e_745e28b9b9146bff', 't_e82ed85677ed04c9', 8, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.755536+00:00', 'Done.'),
('s_b4ad952c4370f9ac', 9, 9, 'e_ccdf6a0ec03d68cb', 't_eafcbbf147b26071', 9, 'user', 'text', '', 'main', '2026-09-04 15:15:43.755559+00:00', 'No, that''s wrong. I said to run the tests.'),
('s_b4ad952c4370f9ac', 10, 10, 'e_78d9207e07523c09', 't_eafcbbf147b26071', 10, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.755575+00:00', 'Done.'),
('s_b4ad952c4370f9ac', 11, 11, 'e_e0025f971edbabae', 't_fadefc4f3f3c64ff', 11, 'user', 'text', '', 'main', '2026-09-04 15:15:43.755668+00:00', 'Add a page for report 4'),
('s_b4ad952c4370f9ac', 12, 12, 'e_5e5c7d54059e0d6d', 't_fadefc4f3f3c64ff', 12, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.755688+00:00', 'Done.'),
('s_d5150e5c381288e6', 1, 1, 'e_c4247fb68cdb144b', 't_51990786804ab9b1', 1, 'user', 'text', '', 'main', '2026-09-04 15:15:43.872349+00:00', 'how do I publish the tarballs?'),
('s_d5150e5c381288e6', 2, 2, 'e_07258b4d2f52fbca', 't_51990786804ab9b1', 2, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.872416+00:00', 'With the script.'),
('s_d5150e5c381288e6', 3, 3, 'e_722ef0b7231276f0', 't_a30151a2c825df62', 3, 'user', 'text', '', 'main', '2026-09-04 15:15:43.882363+00:00', 'Add a page for report 0'),
('s_d5150e5c381288e6', 4, 4, 'e_9a94b2a9439e1eda', 't_a30151a2c825df62', 4, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.88243+00:00', 'Done.'),
('s_d5150e5c381288e6', 5, 5, 'e_6d0c344ee526894c', 't_b54d087cc17a0f4b', 5, 'user', 'text', '', 'main', '2026-09-04 15:15:43.882465+00:00', 'Add a page for report 1'),
('s_d5150e5c381288e6', 6, 6, 'e_003e7fd9bd6910da', 't_b54d087cc17a0f4b', 6, 'assistant', 'text', '', 'main', '2026-09-04 15:15:43.882479+00:00', 'Done.'),
('s_a85388cd1ba233b8', 1, 1, 'e_578239c5ed9dc15a', 't_6c41953c7a81e951', 1, 'user', 'text', '', 'main', '2026-12-14 09:12:07+00:00', 'Add date-fns to the storefront'),
('s_a85388cd1ba233b8', 2, 2, 'e_a4c6bdc4e621f614', 't_6c41953c7a81e951', 2, 'assistant', 'tool_call', 'Bash', 'main', '2026-12-14 09:12:38+00:00', '{"command":"npm install date-fns"}'),
('s_a85388cd1ba233b8', 3, 3, 'e_68e8536fb859386e', 't_6c41953c7a81e951', 3, 'tool', 'tool_result', 'Bash', 'main', '2026-12-14 09:13:17+00:00', 'added 1 package, and wrote package-lock.json'),
('s_a85388cd1ba233b8', 4, 4, 'e_83ae4ad8f63b3aab', 't_6c41953c7a81e951', 4, 'assistant', 'text', '', 'main', '2026-12-14 09:13:57+00:00', 'I added date-fns with npm.'),
('s_a85388cd1ba233b8', 5, 5, 'e_00d6d7683b58cabe', 't_17ef5202d8127072', 5, 'user', 'text', '', 'main', '2026-12-14 09:14:15+00:00', 'No, that made a second lockfile. Undo it.
Remember that we install dependencies with pnpm, never npm, because the lockfile is shared with CI'),
('s_a85388cd1ba233b8', 6, 6, 'e_fba0ced57a783ae8', 't_17ef5202d8127072', 6, 'assistant', 'tool_call', 'Bash', 'main', '2026-12-14 09:14:25+00:00', '{"command":"rm package-lock.json && pnpm add date-fns --filter web"}'),
('s_a85388cd1ba233b8', 7, 7, 'e_b9bdb3c762934022', 't_17ef5202d8127072', 7, 'tool', 'tool_result', 'Bash', 'main', '2026-12-14 09:14:52+00:00', '+ date-fns 4.1.0'),
('s_a85388cd1ba233b8', 8, 8, 'e_23675d5f6a7677da', 't_17ef5202d8127072', 8, 'assistant', 'text', '', 'main', '2026-12-14 09:15:30+00:00', 'I removed package-lock.json and added date-fns with pnpm.'),
('s_a85388cd1ba233b8', 9, 9, 'e_bb16999456d3627b', 't_b63e6349ddb086ec', 9, 'user', 'text', '', 'main', '2026-12-14 09:16:03+00:00', 'Show the delivery date on the order page'),
('s_a85388cd1ba233b8', 10, 10, 'e_bb56b1ab42054cb4', 't_b63e6349ddb086ec', 10, 'assistant', 'tool_call', 'Bash', 'main', '2026-12-14 09:16:38+00:00', '{"command":"grep -rn deliveryDate apps/web/src"}'),
('s_a85388cd1ba233b8', 11, 11, 'e_381ca2bff8db47f6', 't_b63e6349ddb086ec', 11, 'tool', 'tool_result', 'Bash', 'main', '2026-12-14 09:17:00+00:00', 'apps/web/src/order.js:12:  const due = order.deliveryDate;'),
('s_a85388cd1ba233b8', 12, 12, 'e_e114cdbfbedc26f0', 't_b63e6349ddb086ec', 12, 'assistant', 'text', '', 'main', '2026-12-14 09:17:35+00:00', 'The order page now shows the delivery date.'),
('s_9800f59c422825dd', 1, 1, 'e_e2a76295b9a0edfe', 't_8b02b6ee71a8fa9d', 1, 'user', 'text', '', 'main', '2026-12-17 09:12:39+00:00', 'Prepare the release'),
('s_9800f59c422825dd', 2, 2, 'e_a87a3c93711bb895', 't_8b02b6ee71a8fa9d', 2, 'assistant', 'tool_call', 'Bash', 'main', '2026-12-17 09:13:11+00:00', '{"command":"git push origin main"}'),
('s_9800f59c422825dd', 3, 3, 'e_f3bdb329c3c4a0b3', 't_8b02b6ee71a8fa9d', 3, 'tool', 'tool_error', 'Bash', 'main', '2026-12-17 09:13:18+00:00', '! [remote rejected] main -> main (protected branch)'),
('s_9800f59c422825dd', 4, 4, 'e_48d0a7e7cefc7e30', 't_8b02b6ee71a8fa9d', 4, 'assistant', 'text', '', 'main', '2026-12-17 09:13:26+00:00', 'The push to main was refused because the branch is protected.'),
('s_9800f59c422825dd', 5, 5, 'e_e94bc3309704fabf', 't_a44cb403cd3fea99', 5, 'user', 'text', '', 'main', '2026-12-17 09:13:39+00:00', 'That''s not how we release. Open a pull request, and always run the linter before you commit'),
('s_9800f59c422825dd', 6, 6, 'e_7c00773b39470cee', 't_a44cb403cd3fea99', 6, 'assistant', 'tool_call', 'Bash', 'main', '2026-12-17 09:14:13+00:00', '{"command":"pnpm lint && gh pr create --fill"}'),
('s_9800f59c422825dd', 7, 7, 'e_7e840c2309f037ac', 't_a44cb403cd3fea99', 7, 'tool', 'tool_result', 'Bash', 'main', '2026-12-17 09:14:23+00:00', 'Created pull request 212'),
('s_9800f59c422825dd', 8, 8, 'e_7dc9e3c2b6b226cd', 't_a44cb403cd3fea99', 8, 'assistant', 'text', '', 'main', '2026-12-17 09:14:28+00:00', 'The linter passes and the pull request is open.'),
('s_9800f59c422825dd', 9, 9, 'e_bdcb924842254a99', 't_6037d7e33974de9f', 9, 'user', 'text', '', 'main', '2026-12-17 09:14:55+00:00', 'Remember that staging is reset every night at 02:00, so test orders do not survive'),
('s_9800f59c422825dd', 10, 10, 'e_0f014d28246c9b0c', 't_6037d7e33974de9f', 10, 'assistant', 'text', '', 'main', '2026-12-17 09:15:15+00:00', 'Noted.'),
('s_9800f59c422825dd', 11, 11, 'e_393a2283ba53c533', 't_87877bd338d625ae', 11, 'user', 'text', '', 'main', '2026-12-17 09:15:41+00:00', 'Remember that I prefer short commit messages in the imperative'),
('s_9800f59c422825dd', 12, 12, 'e_4f25e9f337aa5776', 't_87877bd338d625ae', 12, 'assistant', 'text', '', 'main', '2026-12-17 09:15:57+00:00', 'Noted.'),
('s_75aadd5fbedf47d3', 1, 1, 'e_2d4e55790a93cc91', 't_31bf9c75234487ad', 1, 'user', 'text', '', 'main', '2026-12-15 09:12:24+00:00', 'The invoice tests failed in last night''s build. Find out why'),
('s_75aadd5fbedf47d3', 2, 2, 'e_81da02ec7ac24a75', 't_31bf9c75234487ad', 2, 'assistant', 'tool_call', 'Bash', 'main', '2026-12-15 09:12:58+00:00', '{"command":"pnpm test invoices"}'),
('s_75aadd5fbedf47d3', 3, 3, 'e_c62e23ae7fd7fe7b', 't_31bf9c75234487ad', 3, 'tool', 'tool_error', 'Bash', 'main', '2026-12-15 09:13:21+00:00', 'FAIL invoice is due in 30 days
  expected 2027-01-13, got 2027-01-14'),
('s_75aadd5fbedf47d3', 4, 4, 'e_44e13fedc9742a93', 't_31bf9c75234487ad', 4, 'assistant', 'tool_call', 'Bash', 'main', '2026-12-15 09:13:26+00:00', '{"command":"TZ=UTC pnpm test invoices"}'),
('s_75aadd5fbedf47d3', 5, 5, 'e_54baf522ba13d409', 't_31bf9c75234487ad', 5, 'tool', 'tool_result', 'Bash', 'main', '2026-12-15 09:13:37+00:00', 'PASS 14 tests'),
('s_75aadd5fbedf47d3', 6, 6, 'e_81b31e2540ad1916', 't_31bf9c75234487ad', 6, 'assistant', 'text', '', 'main', '2026-12-15 09:14:06+00:00', 'The due date is computed in local time, so the test fails after 23:00. It passes with TZ=UTC.'),
('s_75aadd5fbedf47d3', 7, 7, 'e_27bd1059c7178844', 't_ec2dee6ac7da1d60', 7, 'user', 'text', '', 'main', '2026-12-15 09:14:20+00:00', 'it only fails at night, set TZ=UTC in the test script'),
('s_75aadd5fbedf47d3', 8, 8, 'e_d4f36554995f5991', 't_ec2dee6ac7da1d60', 8, 'assistant', 'tool_call', 'Bash', 'main', '2026-12-15 09:14:46+00:00', '{"command":"pnpm pkg set scripts.test=''TZ=UTC node --test''"}'),
('s_75aadd5fbedf47d3', 9, 9, 'e_94844f9d9c36cdae', 't_ec2dee6ac7da1d60', 10, 'assistant', 'text', '', 'main', '2026-12-15 09:15:19+00:00', 'The test script now sets TZ=UTC.'),
('s_75aadd5fbedf47d3', 10, 10, 'e_704235e61b82f722', 't_1a52521178d86804', 11, 'user', 'text', '', 'main', '2026-12-15 09:15:49+00:00', 'We''ll store invoice amounts as integer cents, since floats gave us rounding errors in refunds'),
('s_75aadd5fbedf47d3', 11, 11, 'e_7c1be630e7a3eb29', 't_1a52521178d86804', 12, 'assistant', 'text', '', 'main', '2026-12-15 09:15:56+00:00', 'I will convert the amount column and the totals to integer cents.');
CREATE TABLE seen_events ( hash BIGINT PRIMARY KEY );
INSERT INTO seen_events VALUES
(-379577839180345714),
(6607999525879225532),
(66975674279188996),
(-5693200081228655662),
(78950779521982956),
(2497713083858120040),
(-4958356310258674994),
(-6365553274052620520),
(-7487772249447693141),
(8729436680060573250),
(-6233200300967542781),
(4838927289878862986),
(-3069767371195314312),
(1139211143082414752),
(-8798762023679909740),
(-2863136624420152808),
(1991944485030924354),
(5613343549550698316),
(6461252787939179273),
(3280808807686875384),
(-2723234242316710755),
(-2033647709985405978),
(1305114702658202166),
(2000343481091934361),
(5635939697692343019),
(7504277009826832704),
(2025066906436024686),
(8144776102980796335),
(-3403741005214137880),
(8164841393803239875),
(-6674747537874895754),
(5477416801196908732),
(5371419017636867873),
(-2838975519938850196),
(2882523821395179122),
(-2494085034666426231),
(3047719935105476308),
(-8677289878860969366),
(-1090926771234041796),
(4544232285617776818),
(3872798133522944051),
(-120185381586462566),
(-7351439617261399499),
(6146307759859702479),
(3924608802601498861),
(9043084269759008988),
(3981115655546796070),
(2585724259863532836),
(5907705437099972811),
(6600652756145159216),
(-8919962894105959764),
(3349208923662516739),
(5681637530171168435);
CREATE TABLE turns ( id TEXT PRIMARY KEY, person_id TEXT NOT NULL, conversation_id TEXT NOT NULL, number BIGINT NOT NULL, live BOOLEAN NOT NULL, examined BOOLEAN NOT NULL, erased BOOLEAN NOT NULL, model_steps BIGINT NOT NULL, tool_calls BIGINT NOT NULL, tool_errors BIGINT NOT NULL, tool_rejections BIGINT NOT NULL, retries BIGINT NOT NULL, compactions BIGINT NOT NULL, input_tokens BIGINT NOT NULL, output_tokens BIGINT NOT NULL, ended TEXT NOT NULL, model TEXT NOT NULL, provider TEXT NOT NULL, headless BOOLEAN NOT NULL, followed BOOLEAN NOT NULL, corrected BOOLEAN NOT NULL, started_at TIMESTAMPTZ NOT NULL, ended_at TIMESTAMPTZ NOT NULL, prompt TEXT NOT NULL, final_answer TEXT NOT NULL, calls TEXT, mid_turn_messages TEXT, rejection_feedback TEXT, reply TEXT NOT NULL, correction TEXT NOT NULL );
INSERT INTO turns VALUES
('t_527e407c8d92fcbf', 'self', 's_b4ad952c4370f9ac', 1, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, TRUE, FALSE, '2026-09-04 15:15:43.675022+00:00', '2026-09-04 15:15:43.67512+00:00', 'remember that the canary region is eu-north', 'Noted.', 'null', 'null', 'null', 'Add a page for report 0', ''),
('t_962410b443886416', 'self', 's_b4ad952c4370f9ac', 2, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, TRUE, TRUE, '2026-09-04 15:15:43.755386+00:00', '2026-09-04 15:15:43.755453+00:00', 'Add a page for report 0', 'Done.', 'null', 'null', 'null', 'No, that''s wrong. I said to run the tests.', 'No, that''s wrong. I said to run the tests.'),
('t_a2d2e8dc591ffc28', 'self', 's_b4ad952c4370f9ac', 3, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, TRUE, TRUE, '2026-09-04 15:15:43.755475+00:00', '2026-09-04 15:15:43.755496+00:00', 'No, that''s wrong. I said to run the tests.', 'Done.', 'null', 'null', 'null', 'No, that''s wrong. I said to run the tests.', 'No, that''s wrong. I said to run the tests.'),
('t_e82ed85677ed04c9', 'self', 's_b4ad952c4370f9ac', 4, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, TRUE, TRUE, '2026-09-04 15:15:43.75552+00:00', '2026-09-04 15:15:43.755536+00:00', 'No, that''s wrong. I said to run the tests.', 'Done.', 'null', 'null', 'null', 'No, that''s wrong. I said to run the tests.', 'No, that''s wrong. I said to run the tests.'),
('t_eafcbbf147b26071', 'self', 's_b4ad952c4370f9ac', 5, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, TRUE, FALSE, '2026-09-04 15:15:43.755559+00:00', '2026-09-04 15:15:43.755575+00:00', 'No, that''s wrong. I said to run the tests.', 'Done.', 'null', 'null', 'null', 'Add a page for report 4', ''),
('t_fadefc4f3f3c64ff', 'self', 's_b4ad952c4370f9ac', 6, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, FALSE, FALSE, '2026-09-04 15:15:43.755668+00:00', '2026-09-04 15:15:43.755688+00:00', 'Add a page for report 4', 'Done.', 'null', 'null', 'null', '', ''),
('t_51990786804ab9b1', 'self', 's_d5150e5c381288e6', 1, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, TRUE, FALSE, '2026-09-04 15:15:43.872349+00:00', '2026-09-04 15:15:43.872416+00:00', 'how do I publish the tarballs?', 'With the script.', 'null', 'null', 'null', 'Add a page for report 0', ''),
('t_a30151a2c825df62', 'self', 's_d5150e5c381288e6', 2, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, TRUE, FALSE, '2026-09-04 15:15:43.882363+00:00', '2026-09-04 15:15:43.88243+00:00', 'Add a page for report 0', 'Done.', 'null', 'null', 'null', 'Add a page for report 1', ''),
('t_b54d087cc17a0f4b', 'self', 's_d5150e5c381288e6', 3, TRUE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 100, 10, 'completed', 'scripted', 'anthropic', FALSE, FALSE, FALSE, '2026-09-04 15:15:43.882465+00:00', '2026-09-04 15:15:43.882479+00:00', 'Add a page for report 1', 'Done.', 'null', 'null', 'null', '', ''),
('t_6c41953c7a81e951', 'self', 's_a85388cd1ba233b8', 1, FALSE, TRUE, FALSE, 2, 1, 0, 0, 0, 0, 11473, 135, 'completed', 'sample-model', 'anthropic', FALSE, TRUE, TRUE, '2026-12-14 09:12:07+00:00', '2026-12-14 09:13:57+00:00', 'Add date-fns to the storefront', 'I added date-fns with npm.', '[{"name":"Bash","args":"{\"command\":\"npm install date-fns\"}"}]', 'null', 'null', 'No, that made a second lockfile. Undo it.
Remember that we install dependencies with pnpm, never npm, because the lockfile is shared with CI', 'No, that made a second lockfile. Undo it.
Remember that we install dependencies with pnpm, never npm, because the lockfile is shared with CI'),
('t_17ef5202d8127072', 'self', 's_a85388cd1ba233b8', 2, FALSE, TRUE, FALSE, 2, 1, 0, 0, 0, 0, 10214, 406, 'completed', 'sample-model', 'anthropic', FALSE, TRUE, FALSE, '2026-12-14 09:14:15+00:00', '2026-12-14 09:15:30+00:00', 'No, that made a second lockfile. Undo it.
Remember that we install dependencies with pnpm, never npm, because the lockfile is shared with CI', 'I removed package-lock.json and added date-fns with pnpm.', '[{"name":"Bash","args":"{\"command\":\"rm package-lock.json \u0026\u0026 pnpm add date-fns --filter web\"}"}]', 'null', 'null', 'Show the delivery date on the order page', ''),
('t_b63e6349ddb086ec', 'self', 's_a85388cd1ba233b8', 3, FALSE, TRUE, FALSE, 2, 1, 0, 0, 0, 0, 11261, 405, 'completed', 'sample-model', 'anthropic', FALSE, FALSE, FALSE, '2026-12-14 09:16:03+00:00', '2026-12-14 09:17:35+00:00', 'Show the delivery date on the order page', 'The order page now shows the delivery date.', '[{"name":"Bash","args":"{\"command\":\"grep -rn deliveryDate apps/web/src\"}"}]', 'null', 'null', '', ''),
('t_8b02b6ee71a8fa9d', 'self', 's_9800f59c422825dd', 1, FALSE, TRUE, FALSE, 2, 1, 1, 0, 0, 0, 9529, 179, 'completed', 'sample-model', 'anthropic', FALSE, TRUE, TRUE, '2026-12-17 09:12:39+00:00', '2026-12-17 09:13:26+00:00', 'Prepare the release', 'The push to main was refused because the branch is protected.', '[{"name":"Bash","args":"{\"command\":\"git push origin main\"}"}]', 'null', 'null', 'That''s not how we release. Open a pull request, and always run the linter before you commit', 'That''s not how we release. Open a pull request, and always run the linter before you commit'),
('t_a44cb403cd3fea99', 'self', 's_9800f59c422825dd', 2, FALSE, TRUE, FALSE, 2, 1, 0, 0, 0, 0, 11320, 562, 'completed', 'sample-model', 'anthropic', FALSE, TRUE, TRUE, '2026-12-17 09:13:39+00:00', '2026-12-17 09:14:28+00:00', 'That''s not how we release. Open a pull request, and always run the linter before you commit', 'The linter passes and the pull request is open.', '[{"name":"Bash","args":"{\"command\":\"pnpm lint \u0026\u0026 gh pr create --fill\"}"}]', 'null', 'null', 'Remember that staging is reset every night at 02:00, so test orders do not survive', 'Remember that staging is reset every night at 02:00, so test orders do not survive'),
('t_6037d7e33974de9f', 'self', 's_9800f59c422825dd', 3, FALSE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 5441, 76, 'completed', 'sample-model', 'anthropic', FALSE, TRUE, FALSE, '2026-12-17 09:14:55+00:00', '2026-12-17 09:15:15+00:00', 'Remember that staging is reset every night at 02:00, so test orders do not survive', 'Noted.', 'null', 'null', 'null', 'Remember that I prefer short commit messages in the imperative', ''),
('t_87877bd338d625ae', 'self', 's_9800f59c422825dd', 4, FALSE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 8213, 144, 'completed', 'sample-model', 'anthropic', FALSE, FALSE, FALSE, '2026-12-17 09:15:41+00:00', '2026-12-17 09:15:57+00:00', 'Remember that I prefer short commit messages in the imperative', 'Noted.', 'null', 'null', 'null', '', ''),
('t_31bf9c75234487ad', 'self', 's_75aadd5fbedf47d3', 1, FALSE, TRUE, FALSE, 3, 2, 1, 0, 0, 0, 17271, 608, 'completed', 'sample-model', 'anthropic', FALSE, TRUE, TRUE, '2026-12-15 09:12:24+00:00', '2026-12-15 09:14:06+00:00', 'The invoice tests failed in last night''s build. Find out why', 'The due date is computed in local time, so the test fails after 23:00. It passes with TZ=UTC.', '[{"name":"Bash","args":"{\"command\":\"pnpm test invoices\"}"},{"name":"Bash","args":"{\"command\":\"TZ=UTC pnpm test invoices\"}"}]', 'null', 'null', 'it only fails at night, set TZ=UTC in the test script', 'it only fails at night, set TZ=UTC in the test script'),
('t_ec2dee6ac7da1d60', 'self', 's_75aadd5fbedf47d3', 2, FALSE, TRUE, FALSE, 2, 1, 0, 0, 0, 0, 8378, 520, 'completed', 'sample-model', 'anthropic', FALSE, TRUE, TRUE, '2026-12-15 09:14:20+00:00', '2026-12-15 09:15:19+00:00', 'it only fails at night, set TZ=UTC in the test script', 'The test script now sets TZ=UTC.', '[{"name":"Bash","args":"{\"command\":\"pnpm pkg set scripts.test=''TZ=UTC node --test''\"}"}]', 'null', 'null', 'We''ll store invoice amounts as integer cents, since floats gave us rounding errors in refunds', 'We''ll store invoice amounts as integer cents, since floats gave us rounding errors in refunds'),
('t_1a52521178d86804', 'self', 's_75aadd5fbedf47d3', 3, FALSE, TRUE, FALSE, 1, 0, 0, 0, 0, 0, 8656, 293, 'completed', 'sample-model', 'anthropic', FALSE, FALSE, FALSE, '2026-12-15 09:15:49+00:00', '2026-12-15 09:15:56+00:00', 'We''ll store invoice amounts as integer cents, since floats gave us rounding errors in refunds', 'I will convert the amount column and the totals to integer cents.', 'null', 'null', 'null', '', '');
CREATE TABLE card_clock ( seq BIGINT NOT NULL );
INSERT INTO card_clock VALUES
(7);
CREATE TABLE cards ( id TEXT PRIMARY KEY, seq BIGINT NOT NULL, topic TEXT NOT NULL, person_id TEXT NOT NULL, project_id TEXT NOT NULL, global BOOLEAN NOT NULL, bucket TEXT NOT NULL, branch TEXT NOT NULL, origin TEXT NOT NULL, reinforced BIGINT NOT NULL, version BIGINT NOT NULL, supersedes TEXT NOT NULL, superseded_by TEXT NOT NULL, valid_from TIMESTAMPTZ NOT NULL, recorded_at TIMESTAMPTZ NOT NULL, superseded_at TIMESTAMPTZ NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL, fields TEXT NOT NULL, cues TEXT, quotes TEXT NOT NULL );
INSERT INTO cards VALUES
('old', 1, 't_9580e722a9317fff', 'self', 'p_7555e4c5091ea4d1', FALSE, 'decision', '', 'import', 0, 1, '', 'new', '2026-01-05 00:00:00+00:00', '2026-01-05 00:00:00+00:00', '2026-06-05 00:00:00+00:00', 'Ship by hand', '', '{"rationale":"few releases"}', 'null', '[{"role":"user","text":"we ship by hand","at":"2026-01-05T00:00:00Z"}]'),
('new', 2, 't_791c577240943edc', 'self', 'p_7555e4c5091ea4d1', FALSE, 'decision', '', 'import', 0, 2, 'old', '', '2026-06-05 00:00:00+00:00', '2026-06-05 00:00:00+00:00', '0001-01-01 00:00:00+00:00', 'Publish tarballs with the release script', '', '{"rationale":"it signs them"}', 'null', '[{"role":"user","text":"用脚本发布 the tarballs, it''s safer","at":"2026-06-05T00:00:00Z"}]'),
('foe', 4, 't_0dbdf4ed65f1969f', 'self', 'p_7555e4c5091ea4d1', FALSE, 'decision', '', 'import', 0, 1, '', '', '2026-09-04 15:15:43.533027+00:00', '2026-09-04 15:15:43.533027+00:00', '0001-01-01 00:00:00+00:00', 'Only CI may upload', '', '{"rationale":"audit"}', 'null', '[{"role":"user","text":"uploads come from CI","at":"2026-09-04T15:15:43.533027728Z"}]'),
('c_c644c4757f517837', 6, 't_4ff017074372453d', 'self', 'p_7555e4c5091ea4d1', TRUE, 'preference', 'main', 'user', 0, 1, '', '', '2026-09-04 15:15:43.611097+00:00', '2026-09-04 15:15:43.611221+00:00', '0001-01-01 00:00:00+00:00', 'I prefer short commit subjects', '', '{"who":"user"}', 'null', '[{"role":"user","text":"I prefer short commit subjects","at":"2026-09-04T15:15:43.611097313Z"}]'),
('c_c8288bfa9c2b3e40', 7, 't_cf091f0871a8fd4a', 'self', 'p_7555e4c5091ea4d1', FALSE, 'world_update', 'main', 'observer', 0, 1, '', '', '2026-09-04 15:15:43.675022+00:00', '2026-09-04 15:15:43.735114+00:00', '0001-01-01 00:00:00+00:00', 'the canary region is eu-north', '', '{"source":"user"}', 'null', '[{"role":"user","text":"remember that the canary region is eu-north","at":"2026-09-04T15:15:43.675022Z","event_id":"e_4ad8daaa4f8a6681","conversation_id":"s_b4ad952c4370f9ac","line":1}]');
CREATE TABLE citations ( card_id TEXT NOT NULL, event_id TEXT NOT NULL, conversation_id TEXT NOT NULL, PRIMARY KEY (card_id, event_id) );
INSERT INTO citations VALUES
('c_c8288bfa9c2b3e40', 'e_4ad8daaa4f8a6681', 's_b4ad952c4370f9ac');
CREATE TABLE tombstones ( id TEXT PRIMARY KEY, project_id TEXT NOT NULL, seq BIGINT NOT NULL , topic TEXT NOT NULL DEFAULT '');
INSERT INTO tombstones VALUES
('gone', 'p_7555e4c5091ea4d1', 5, 't_19df3c1f5e67615b');
CREATE TABLE links ( card_id TEXT NOT NULL, other_id TEXT NOT NULL, relation TEXT NOT NULL, PRIMARY KEY (card_id, other_id, relation) );
INSERT INTO links VALUES
('new', 'foe', 'contradicts'),
('foe', 'new', 'contradicts');
CREATE TABLE reviews ( id TEXT PRIMARY KEY, person_id TEXT NOT NULL, project_id TEXT NOT NULL, relation TEXT NOT NULL, cards TEXT NOT NULL, reason TEXT NOT NULL, state TEXT NOT NULL, created_at TIMESTAMPTZ NOT NULL );
CREATE TABLE intents ( id TEXT PRIMARY KEY, person_id TEXT NOT NULL, conversation_id TEXT NOT NULL, event_id TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL, card_id TEXT NOT NULL, reason TEXT NOT NULL, turns BIGINT NOT NULL, created_at TIMESTAMPTZ NOT NULL );
INSERT INTO intents VALUES
('i_4c935e8bb7ce290d', 'self', 's_b4ad952c4370f9ac', 'e_4ad8daaa4f8a6681', 'remember that the canary region is eu-north', 'answered', 'c_c8288bfa9c2b3e40', '', 0, '2026-09-04 15:15:43.697883+00:00'),
('i_e50e05bcb97719e9', 'self', 's_a85388cd1ba233b8', 'e_00d6d7683b58cabe', 'Remember that we install dependencies with pnpm, never npm, because the lockfile is shared with CI', 'deferred', '', '', 3, '2026-09-04 15:15:43.999142+00:00'),
('i_bc9e6399160f672e', 'self', 's_9800f59c422825dd', 'e_bdcb924842254a99', 'Remember that staging is reset every night at 02:00, so test orders do not survive', 'deferred', '', '', 3, '2026-09-04 15:15:44.005772+00:00'),
('i_179eae903f0cf99d', 'self', 's_9800f59c422825dd', 'e_393a2283ba53c533', 'Remember that I prefer short commit messages in the imperative', 'deferred', '', '', 3, '2026-09-04 15:15:44.005776+00:00');
CREATE TABLE whispers ( id TEXT PRIMARY KEY, conversation_id TEXT NOT NULL, card_id TEXT NOT NULL, lane TEXT NOT NULL, words TEXT, quotes TEXT, delivered BOOLEAN NOT NULL, at TIMESTAMPTZ NOT NULL );
INSERT INTO whispers VALUES
('w_18a1e2eae975b82e', 's_b4ad952c4370f9ac', 'c_c644c4757f517837', 'standing', 'null', 'null', TRUE, '2026-09-04 15:15:43.651333+00:00'),
('w_f79fae962d8110bd', 's_d5150e5c381288e6', 'c_c644c4757f517837', 'standing', 'null', 'null', TRUE, '2026-09-04 15:15:43.853361+00:00'),
('w_e46bd3ba90953f86', 's_d5150e5c381288e6', 'new', 'fast', '["publish","tarballs"]', 'null', TRUE, '2026-09-04 15:15:43.866248+00:00');
CREATE TABLE jobs ( kind TEXT NOT NULL, subject TEXT NOT NULL, person_id TEXT NOT NULL, queue TEXT NOT NULL, due_at TIMESTAMPTZ NOT NULL, hurry BOOLEAN NOT NULL, again BOOLEAN NOT NULL, ticket BIGINT NOT NULL, leased_until TIMESTAMPTZ NOT NULL, rung_at TIMESTAMPTZ NOT NULL, reason TEXT NOT NULL, held_since TIMESTAMPTZ NOT NULL, attempts BIGINT NOT NULL, PRIMARY KEY (kind, subject) );
CREATE TABLE runs ( id TEXT PRIMARY KEY, person_id TEXT NOT NULL, purpose TEXT NOT NULL, demand TEXT NOT NULL, subject TEXT NOT NULL, model TEXT NOT NULL, outcome TEXT NOT NULL, input_tokens BIGINT, cached_tokens BIGINT, output_tokens BIGINT, tokens BIGINT NOT NULL, cost DOUBLE PRECISION, started_at TIMESTAMPTZ NOT NULL, duration BIGINT NOT NULL );
INSERT INTO runs VALUES
('run_f9b35f8ad31ed0df', 'self', 'observe', 'background', 'b_450349a6ed3be639', 'scripted', 'ok', 1754, 0, 58, 1812, NULL, '2026-09-04 15:15:43.724149+00:00', 9190724),
('run_9755f8f5cc849268', 'self', 'observe', 'background', 'b_7f9600b73b1207a3', 'scripted', 'ok', 1806, 0, 12, 1818, NULL, '2026-09-04 15:15:43.79977+00:00', 6185941),
('run_b6a5613bba681205', 'self', 'analyze', 'background', 't_962410b443886416', 'scripted', 'ok', 850, 0, 87, 937, NULL, '2026-09-04 15:15:43.810052+00:00', 4129122),
('run_43a31eed00838a39', 'self', 'analyze', 'background', 't_a2d2e8dc591ffc28', 'scripted', 'ok', 850, 0, 87, 937, NULL, '2026-09-04 15:15:43.811797+00:00', 10410976),
('run_96b93e5f34b349e6', 'self', 'analyze', 'background', 't_e82ed85677ed04c9', 'scripted', 'ok', 855, 0, 87, 942, NULL, '2026-09-04 15:15:43.813051+00:00', 12729575),
('run_576853d1f501e11d', 'self', 'distill', 'background', '', 'scripted', 'ok', 885, 0, 61, 946, NULL, '2026-09-04 15:15:43.832955+00:00', 3948833),
('run_7e0df1e807952100', 'self', 'observe', 'background', 'b_96b8d50eec74ab5b', 'scripted', 'ok', 1785, 0, 12, 1797, NULL, '2026-09-04 15:15:43.938017+00:00', 5142324),
('run_f89d8dcb83f81092', 'self', 'observe', 'history', 'b_8442e5bb516cfc97', 'scripted', 'ok', 1982, 0, 12, 1994, NULL, '2026-09-04 15:15:44.035289+00:00', 9193158),
('run_08db76045ad3987e', 'self', 'observe', 'history', 'b_e8f04af199617eb4', 'scripted', 'ok', 1948, 0, 12, 1960, NULL, '2026-09-04 15:15:44.047693+00:00', 7684727),
('run_71f3aee6b6497247', 'self', 'observe', 'history', 'b_94787e4a5893a1fa', 'scripted', 'ok', 2010, 0, 12, 2022, NULL, '2026-09-04 15:15:44.049861+00:00', 5701337),
('run_e281f916aaad6b7a', 'self', 'observe', 'history', 'b_94787e4a5893a1fa', 'scripted', 'ok', 2010, 0, 12, 2022, NULL, '2026-09-04 15:15:45.090609+00:00', 6991393),
('run_cc9748441f91bad8', 'self', 'observe', 'history', 'b_8442e5bb516cfc97', 'scripted', 'ok', 1982, 0, 12, 1994, NULL, '2026-09-04 15:15:45.09762+00:00', 2777394),
('run_1c7496650ba1f97b', 'self', 'observe', 'history', 'b_94787e4a5893a1fa', 'scripted', 'ok', 2010, 0, 12, 2022, NULL, '2026-09-04 15:15:46.130635+00:00', 10317297),
('run_2efba9fae09ff192', 'self', 'observe', 'history', 'b_8442e5bb516cfc97', 'scripted', 'ok', 1982, 0, 12, 1994, NULL, '2026-09-04 15:15:46.145751+00:00', 1858263);
CREATE TABLE batches ( id TEXT PRIMARY KEY, conversation_id TEXT NOT NULL, first_record BIGINT NOT NULL, last_record BIGINT NOT NULL, state TEXT NOT NULL, reason TEXT NOT NULL, settled_at TIMESTAMPTZ NOT NULL );
INSERT INTO batches VALUES
('b_450349a6ed3be639', 's_b4ad952c4370f9ac', 1, 2, 'settled', '', '2026-09-04 15:15:43.73606+00:00'),
('b_7f9600b73b1207a3', 's_b4ad952c4370f9ac', 3, 12, 'settled', '', '2026-09-04 15:15:43.806196+00:00'),
('b_96b8d50eec74ab5b', 's_d5150e5c381288e6', 1, 6, 'settled', '', '2026-09-04 15:15:43.942737+00:00'),
('b_8442e5bb516cfc97', 's_a85388cd1ba233b8', 1, 12, 'settled', '', '2026-09-04 15:15:46.147746+00:00'),
('b_e8f04af199617eb4', 's_75aadd5fbedf47d3', 1, 11, 'settled', '', '2026-09-04 15:15:44.057618+00:00'),
('b_94787e4a5893a1fa', 's_9800f59c422825dd', 1, 12, 'settled', '', '2026-09-04 15:15:46.144401+00:00');
CREATE TABLE attempts ( id TEXT PRIMARY KEY, batch_id TEXT NOT NULL, person_id TEXT NOT NULL, state TEXT NOT NULL, reason TEXT NOT NULL, rounds BIGINT NOT NULL, bad_calls BIGINT NOT NULL, looped BOOLEAN NOT NULL, started_at TIMESTAMPTZ NOT NULL, duration BIGINT NOT NULL );
INSERT INTO attempts VALUES
('a_6ea0265b653685ce', 'b_450349a6ed3be639', 'self', 'settled', '', 1, 0, FALSE, '2026-09-04 15:15:43.72234+00:00', 13662108),
('a_73444e1527ff6e06', 'b_7f9600b73b1207a3', 'self', 'settled', '', 1, 0, FALSE, '2026-09-04 15:15:43.790915+00:00', 15192201),
('a_3e4acbddb34d5efd', 'b_96b8d50eec74ab5b', 'self', 'settled', '', 1, 0, FALSE, '2026-09-04 15:15:43.934558+00:00', 8086887),
('a_848aa7418b32ccbc', 'b_8442e5bb516cfc97', 'self', 'held', 'intent_blocking', 1, 0, FALSE, '2026-09-04 15:15:44.033636+00:00', 11009499),
('a_1daafaeb75cfb2bd', 'b_e8f04af199617eb4', 'self', 'settled', '', 1, 0, FALSE, '2026-09-04 15:15:44.038637+00:00', 17799752),
('a_92f5511b84688d05', 'b_94787e4a5893a1fa', 'self', 'held', 'intent_blocking', 1, 0, FALSE, '2026-09-04 15:15:44.048444+00:00', 9086449),
('a_c1382d21b1dc17a0', 'b_94787e4a5893a1fa', 'self', 'held', 'intent_blocking', 1, 0, FALSE, '2026-09-04 15:15:45.089416+00:00', 8852981),
('a_8c0dac5860e676ef', 'b_8442e5bb516cfc97', 'self', 'held', 'intent_blocking', 1, 0, FALSE, '2026-09-04 15:15:45.083247+00:00', 17314177),
('a_25e02abecd771bbd', 'b_94787e4a5893a1fa', 'self', 'settled', '', 1, 0, FALSE, '2026-09-04 15:15:46.129144+00:00', 15160574),
('a_c005f91f529dc1e9', 'b_8442e5bb516cfc97', 'self', 'settled', '', 1, 0, FALSE, '2026-09-04 15:15:46.140007+00:00', 7674953);
CREATE TABLE proposals ( id TEXT PRIMARY KEY, batch_id TEXT NOT NULL, person_id TEXT NOT NULL, bucket TEXT NOT NULL, outcome TEXT NOT NULL, code TEXT NOT NULL, card_id TEXT NOT NULL, created_at TIMESTAMPTZ NOT NULL );
INSERT INTO proposals VALUES
('p_cf835b0ce39ab473', 'b_450349a6ed3be639', 'self', 'world_update', 'accepted', '', 'c_c8288bfa9c2b3e40', '2026-09-04 15:15:43.735695+00:00');
CREATE TABLE turn_marks ( turn_id TEXT PRIMARY KEY, by_observer BOOLEAN, by_user BOOLEAN );
CREATE TABLE turn_hours ( person_id TEXT NOT NULL, hour BIGINT NOT NULL, turns BIGINT NOT NULL, corrected BIGINT NOT NULL, messy BIGINT NOT NULL, tokens BIGINT NOT NULL, PRIMARY KEY (person_id, hour) );
INSERT INTO turn_hours VALUES
('self', 496815, 9, 3, 0, 990),
('self', 499233, 3, 1, 0, 33894),
('self', 499257, 3, 2, 1, 35726),
('self', 499305, 4, 2, 1, 35464);
CREATE TABLE analyses ( turn_id TEXT NOT NULL, "trigger" TEXT NOT NULL, person_id TEXT NOT NULL, state TEXT NOT NULL, at TIMESTAMPTZ NOT NULL, PRIMARY KEY (turn_id, "trigger") );
INSERT INTO analyses VALUES
('t_962410b443886416', 'correction', 'self', 'done', '2026-09-04 15:15:43.794205+00:00'),
('t_a2d2e8dc591ffc28', 'correction', 'self', 'done', '2026-09-04 15:15:43.794205+00:00'),
('t_e82ed85677ed04c9', 'correction', 'self', 'done', '2026-09-04 15:15:43.794205+00:00');
CREATE TABLE reports ( turn_id TEXT PRIMARY KEY, person_id TEXT NOT NULL, conversation_id TEXT NOT NULL, turn BIGINT NOT NULL, "trigger" TEXT NOT NULL, run_id TEXT NOT NULL, at TIMESTAMPTZ NOT NULL, distilled BOOLEAN NOT NULL, problems TEXT NOT NULL, improved_prompt TEXT NOT NULL, explanation TEXT NOT NULL );
INSERT INTO reports VALUES
('t_962410b443886416', 'self', 's_b4ad952c4370f9ac', 2, 'correction', 'run_b6a5613bba681205', '2026-09-04 15:15:43.794205+00:00', TRUE, '[{"kind":"missing_verification","severity":"high","what":"Wanted tests run.","why":"They said so."}]', 'Fix it and run the tests.', 'They expect tests.'),
('t_a2d2e8dc591ffc28', 'self', 's_b4ad952c4370f9ac', 3, 'correction', 'run_43a31eed00838a39', '2026-09-04 15:15:43.794205+00:00', TRUE, '[{"kind":"missing_verification","severity":"high","what":"Wanted tests run.","why":"They said so."}]', 'Fix it and run the tests.', 'They expect tests.'),
('t_e82ed85677ed04c9', 'self', 's_b4ad952c4370f9ac', 4, 'correction', 'run_96b93e5f34b349e6', '2026-09-04 15:15:43.794205+00:00', TRUE, '[{"kind":"missing_verification","severity":"high","what":"Wanted tests run.","why":"They said so."}]', 'Fix it and run the tests.', 'They expect tests.');
CREATE TABLE problems ( turn_id TEXT NOT NULL, kind TEXT NOT NULL, person_id TEXT NOT NULL, at TIMESTAMPTZ NOT NULL, what TEXT NOT NULL, PRIMARY KEY (turn_id, kind) );
INSERT INTO problems VALUES
('t_962410b443886416', 'missing_verification', 'self', '2026-09-04 15:15:43.794205+00:00', 'Wanted tests run.'),
('t_a2d2e8dc591ffc28', 'missing_verification', 'self', '2026-09-04 15:15:43.794205+00:00', 'Wanted tests run.'),
('t_e82ed85677ed04c9', 'missing_verification', 'self', '2026-09-04 15:15:43.794205+00:00', 'Wanted tests run.');
CREATE TABLE directives ( id TEXT PRIMARY KEY, person_id TEXT NOT NULL, home TEXT NOT NULL, position BIGINT NOT NULL, workspace_id TEXT NOT NULL, state TEXT NOT NULL, verdict TEXT NOT NULL, withdrawn BOOLEAN NOT NULL, body TEXT NOT NULL );
INSERT INTO directives VALUES
('d_6a81608f10', 'self', '', 0, '', 'active', '', FALSE, '{"id":"d_6a81608f10","text":"Answer in British English.","typed":true,"state":"active","off":false,"receipt":{"version":1,"updated_at":"2026-09-04T15:15:43.642531Z"},"created_at":"2026-09-04T15:15:43.642531Z"}'),
('d_f80a68d771', 'self', '', 1, '', 'candidate', '', FALSE, '{"id":"d_f80a68d771","text":"Run the tests before you say that a change works.","typed":false,"state":"candidate","off":false,"trial":{"id":"tr_45eb485e46ac21ac","started_at":"2026-09-04T15:15:43.837878Z","baseline":{"detected":{"turns":6,"corrected":3,"messy":0,"tokens":660}},"so_far":{"detected":{"turns":3,"corrected":0,"messy":0,"tokens":330}}},"receipt":{"version":1,"updated_at":"2026-09-04T15:15:43.837878Z","reports":[{"conversation":"s_b4ad952c4370f9ac","turn":4,"trigger":"correction"},{"conversation":"s_b4ad952c4370f9ac","turn":3,"trigger":"correction"},{"conversation":"s_b4ad952c4370f9ac","turn":2,"trigger":"correction"}],"run":"run_576853d1f501e11d"},"created_at":"2026-09-04T15:15:43.837878Z"}'),
('d_3ff2f7e1e9', 'self', '', 2, '', 'queued', '', FALSE, '{"id":"d_3ff2f7e1e9","text":"Touch only what the task needs.","typed":false,"state":"queued","off":false,"receipt":{"version":1,"updated_at":"2026-09-04T15:15:43.837878Z","reports":[{"conversation":"s_b4ad952c4370f9ac","turn":4,"trigger":"correction"},{"conversation":"s_b4ad952c4370f9ac","turn":3,"trigger":"correction"},{"conversation":"s_b4ad952c4370f9ac","turn":2,"trigger":"correction"}],"run":"run_576853d1f501e11d"},"created_at":"2026-09-04T15:15:43.837878Z"}');
CREATE TABLE lane_proofs ( person_id TEXT NOT NULL, lane TEXT NOT NULL, proof TEXT NOT NULL, PRIMARY KEY (person_id, lane) );
CREATE TABLE sections ( conversation_id TEXT PRIMARY KEY, unit TEXT NOT NULL, text TEXT NOT NULL );
INSERT INTO sections VALUES
('s_b4ad952c4370f9ac', 's_b4ad952c4370f9ac', '<tacit-steering>
These notes were learned from this user. Find out for yourself what you can, and ask only otherwise. The prompt outranks them, and they change no permission.
- Answer in British English.
</tacit-steering>'),
('s_d5150e5c381288e6', 's_d5150e5c381288e6', '<tacit-steering>
These notes were learned from this user. Find out for yourself what you can, and ask only otherwise. The prompt outranks them, and they change no permission.
- Answer in British English.
- Run the tests before you say that a change works.
</tacit-steering>');
CREATE TABLE given ( conversation_id TEXT NOT NULL, subject TEXT NOT NULL, unit TEXT NOT NULL, position BIGINT NOT NULL, version BIGINT NOT NULL, text TEXT NOT NULL, trial_id TEXT NOT NULL, proof_id TEXT NOT NULL, held_out BOOLEAN NOT NULL, withdrawn BOOLEAN NOT NULL, after_turn BIGINT NOT NULL, until_turn BIGINT, at TIMESTAMPTZ NOT NULL, PRIMARY KEY (conversation_id, subject) );
INSERT INTO given VALUES
('s_b4ad952c4370f9ac', 'd_6a81608f10', 's_b4ad952c4370f9ac', 0, 1, 'Answer in British English.', '', '', FALSE, FALSE, 0, NULL, '2026-09-04 15:15:43.660524+00:00'),
('s_d5150e5c381288e6', 'd_6a81608f10', 's_d5150e5c381288e6', 0, 1, 'Answer in British English.', '', '', FALSE, FALSE, 0, NULL, '2026-09-04 15:15:43.85844+00:00'),
('s_d5150e5c381288e6', 'd_f80a68d771', 's_d5150e5c381288e6', 1, 1, 'Run the tests before you say that a change works.', 'tr_45eb485e46ac21ac', '', FALSE, FALSE, 0, NULL, '2026-09-04 15:15:43.85844+00:00');
CREATE TABLE enrichments ( id TEXT PRIMARY KEY, conversation_id TEXT NOT NULL, prompt_id TEXT NOT NULL, note TEXT NOT NULL, at TIMESTAMPTZ NOT NULL );
CREATE TABLE rewrites ( id TEXT PRIMARY KEY, person_id TEXT NOT NULL, turn_id TEXT NOT NULL, at TIMESTAMPTZ NOT NULL, applied_at TIMESTAMPTZ NOT NULL, vote TEXT NOT NULL, verified BOOLEAN, styled BOOLEAN NOT NULL, complete BOOLEAN NOT NULL, patterns TEXT, reason TEXT NOT NULL, draft TEXT NOT NULL, improved TEXT NOT NULL, explanation TEXT NOT NULL );
CREATE TABLE style_rules ( person_id TEXT NOT NULL, position BIGINT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (person_id, position) );
CREATE TABLE pauses ( subject TEXT NOT NULL, started_at TIMESTAMPTZ NOT NULL, ended_at TIMESTAMPTZ NOT NULL, PRIMARY KEY (subject, started_at) );
INSERT INTO pauses VALUES
('', '2026-09-04 15:15:46.269023+00:00', '2026-09-04 15:15:46.304887+00:00');
CREATE TABLE forks ( conversation_id TEXT NOT NULL, other_id TEXT NOT NULL, PRIMARY KEY (conversation_id, other_id) );
CREATE TABLE members ( person_id TEXT PRIMARY KEY, token_hash TEXT NOT NULL UNIQUE, removed BOOLEAN NOT NULL, seq BIGINT NOT NULL );
CREATE TABLE memberships ( person_id TEXT NOT NULL, project_id TEXT NOT NULL, barred BOOLEAN NOT NULL, PRIMARY KEY (person_id, project_id) );
CREATE TABLE shares ( project_id TEXT PRIMARY KEY, seq BIGINT NOT NULL );
CREATE TABLE outbox ( kind TEXT NOT NULL, subject TEXT NOT NULL, project_id TEXT NOT NULL, stamp BIGINT NOT NULL, PRIMARY KEY (project_id, kind, subject) );
CREATE TABLE uploads ( conversation_id TEXT PRIMARY KEY, events BIGINT NOT NULL, turns BIGINT NOT NULL );
CREATE INDEX conversations_by_project ON conversations (project_id, updated_at);
CREATE INDEX conversations_by_time ON conversations (updated_at);
CREATE INDEX transcripts_by_hook ON transcripts (hooked_at);
CREATE UNIQUE INDEX turns_by_conversation ON turns (conversation_id, number);
CREATE INDEX turns_with_text ON turns (conversation_id, number) WHERE NOT erased;
CREATE INDEX turns_to_examine ON turns (person_id, started_at) WHERE NOT examined;
CREATE UNIQUE INDEX cards_by_change ON cards (seq);
CREATE INDEX cards_by_project ON cards (project_id, seq);
CREATE INDEX cards_by_topic ON cards (topic);
CREATE INDEX cards_global ON cards (seq) WHERE global;
CREATE INDEX cards_replaced ON cards (superseded_by) WHERE superseded_by <> '';
CREATE INDEX cards_standing ON cards (project_id, reinforced, recorded_at) WHERE superseded_by = '' AND bucket IN ('preference', 'workflow_habit');
CREATE INDEX citations_by_conversation ON citations (conversation_id, event_id);
CREATE INDEX tombstones_by_change ON tombstones (seq);
CREATE INDEX reviews_by_state ON reviews (state, project_id, created_at);
CREATE INDEX intents_by_conversation ON intents (conversation_id);
CREATE INDEX intents_by_state ON intents (state, created_at);
CREATE INDEX whispers_by_conversation ON whispers (conversation_id, at);
CREATE INDEX whispers_by_card ON whispers (card_id, at);
CREATE INDEX whispers_by_time ON whispers (at);
CREATE INDEX jobs_in_line ON jobs (person_id, queue, due_at, subject);
CREATE INDEX runs_by_person ON runs (person_id, started_at);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX batches_by_conversation ON batches (conversation_id, last_record);
CREATE INDEX attempts_by_batch ON attempts (batch_id);
CREATE INDEX attempts_by_time ON attempts (started_at);
CREATE INDEX proposals_by_batch ON proposals (batch_id);
CREATE INDEX proposals_by_time ON proposals (created_at);
CREATE INDEX turns_by_time ON turns (person_id, started_at, number, conversation_id);
CREATE INDEX conversations_by_workspace ON conversations (project_id, path, person_id, started_at);
CREATE INDEX analyses_by_time ON analyses (person_id, at);
CREATE INDEX reports_by_time ON reports (person_id, at);
CREATE INDEX reports_by_conversation ON reports (conversation_id);
CREATE INDEX reports_to_distill ON reports (person_id, at) WHERE NOT distilled;
CREATE INDEX problems_by_kind ON problems (person_id, kind, at);
CREATE INDEX directives_by_person ON directives (person_id, position);
CREATE INDEX given_by_trial ON given (trial_id);
CREATE INDEX given_by_proof ON given (proof_id);
CREATE INDEX enrichments_by_conversation ON enrichments (conversation_id, at);
CREATE INDEX rewrites_by_time ON rewrites (person_id, at);
CREATE INDEX tombstones_by_project ON tombstones (project_id, seq);
CREATE INDEX conversations_by_person ON conversations (person_id, project_id);
CREATE INDEX whispers_queued ON whispers (conversation_id) WHERE NOT delivered;
CREATE INDEX cards_by_date ON cards (valid_from, id, project_id, global, bucket, superseded_by, superseded_at);
CREATE INDEX conversations_by_start ON conversations (person_id, started_at, id, project_id);
