PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE scrim_schema (version INTEGER NOT NULL);
INSERT INTO scrim_schema VALUES(5);
CREATE TABLE audit_records (
    seq    INTEGER PRIMARY KEY,
    micros INTEGER NOT NULL, -- since 1970, in UTC
    key_id TEXT NOT NULL,
    record TEXT NOT NULL, -- JSON
    tag    BLOB NOT NULL
);
INSERT INTO audit_records VALUES(1,1798891266033270,'d3ed160c247f','{"correlation":"9f07ab178bcda3e2354b97b3ba5661b9","principal":"author","tenant":"default","tool":"testdata_profile_submit","decision":"STARTED"}',X'2068d7b1af005d642d683ddf99ee9e2c');
INSERT INTO audit_records VALUES(2,1798891266388475,'d3ed160c247f','{"correlation":"9f07ab178bcda3e2354b97b3ba5661b9","principal":"author","tenant":"default","tool":"testdata_profile_submit","decision":"ALLOWED","reference":"shop@1"}',X'1a50a5766b033d726ec56058a3aefcfb');
INSERT INTO audit_records VALUES(3,1798891266523263,'d3ed160c247f','{"correlation":"f6600a960c9414ebcb5bea50a57ccd9f","principal":"approver","tenant":"default","tool":"testdata_profile_approve","decision":"STARTED","reference":"shop@1"}',X'e8fffeb59d9d5a76138f38422603c2a4');
INSERT INTO audit_records VALUES(4,1798891266545331,'d3ed160c247f','{"correlation":"f6600a960c9414ebcb5bea50a57ccd9f","principal":"approver","tenant":"default","tool":"testdata_profile_approve","decision":"ALLOWED","reference":"shop@1"}',X'7ca8811caec8bf2ac9348898b93df909');
INSERT INTO audit_records VALUES(5,1798891266698577,'d3ed160c247f','{"correlation":"9334196b2061a2ca55ebcbd5e929dd9b","principal":"author","tenant":"default","tool":"testdata_profile_submit","decision":"STARTED"}',X'9bc41414d58fb8f86e8abcf2a0f349a0');
INSERT INTO audit_records VALUES(6,1798891266708769,'d3ed160c247f','{"correlation":"9334196b2061a2ca55ebcbd5e929dd9b","principal":"author","tenant":"default","tool":"testdata_profile_submit","decision":"ALLOWED","reference":"shop@2"}',X'22ed5d09988bb83eb046cf21e1b20fd9');
INSERT INTO audit_records VALUES(7,1798891266779225,'d3ed160c247f','{"correlation":"bd99b1b8b6c3ddf22de975171c97b27a","principal":"approver","tenant":"default","tool":"testdata_automation_set","decision":"STARTED","reference":"on"}',X'5598212f9903208b05a363e3a46b1aa2');
INSERT INTO audit_records VALUES(8,1798891266782301,'d3ed160c247f','{"correlation":"bd99b1b8b6c3ddf22de975171c97b27a","principal":"approver","tenant":"default","tool":"testdata_automation_set","decision":"ALLOWED","reference":"on"}',X'4aeb29aad18b8f902ee6a7886e8ba5fd');
INSERT INTO audit_records VALUES(9,1798891266841937,'d3ed160c247f','{"correlation":"b458e10030d566207c582698d44d414d","principal":"asker","tenant":"default","tool":"testdata_session","decision":"ALLOWED"}',X'8d6f4a745dcf5447a04ef33a57f9a2e8');
INSERT INTO audit_records VALUES(10,1798891266849339,'d3ed160c247f','{"correlation":"2e7ae5c44d99b46f6190ec1f1f9df40c","principal":"asker","tenant":"default","tool":"testdata_request","decision":"STARTED"}',X'f44ae9208841554c56f938e811e48af4');
INSERT INTO audit_records VALUES(11,1798891266867342,'d3ed160c247f','{"correlation":"2e7ae5c44d99b46f6190ec1f1f9df40c","principal":"asker","tenant":"default","tool":"testdata_request","decision":"AUTO_APPROVED","reference":"01a2d646-6327-72ee-890d-eafa1c5a48c4"}',X'081826b11fadf767979f408e251c61b3');
INSERT INTO audit_records VALUES(12,1798891266897585,'d3ed160c247f','{"correlation":"ab0ccf21374c449ed87e8e5a7c76fcba","principal":"asker","tenant":"default","tool":"test_data_ready","decision":"ALLOWED","reference":"01a2d646-6327-72ee-890d-eafa1c5a48c4"}',X'7e73d27d0c2d44733328419d444fd4c7');
INSERT INTO audit_records VALUES(13,1798891266919614,'d3ed160c247f','{"correlation":"2709c5d0eeddaf2ae2bda2b881f66b01","principal":"asker","tenant":"default","tool":"testdata_status","decision":"ALLOWED","reference":"01a2d646-6327-72ee-890d-eafa1c5a48c4"}',X'3780ce144ef00f5a72e1155eef406de7');
INSERT INTO audit_records VALUES(14,1798891267027990,'d3ed160c247f','{"correlation":"e9196480a9bbeaaf608f238248f3f839","principal":"asker","tenant":"default","tool":"testdata_release","decision":"STARTED","reference":"01a2d646-6327-72ee-890d-eafa1c5a48c4"}',X'9ec9b081798501206656807b46d74cf4');
INSERT INTO audit_records VALUES(15,1798891267074653,'d3ed160c247f','{"correlation":"e9196480a9bbeaaf608f238248f3f839","principal":"asker","tenant":"default","tool":"testdata_release","decision":"ALLOWED","reference":"01a2d646-6327-72ee-890d-eafa1c5a48c4"}',X'1797b79ecae01e6543307a85b990a10f');
INSERT INTO audit_records VALUES(16,1798891267084103,'d3ed160c247f','{"correlation":"86fc7765ef1a9925bbbf2ad694aae285","principal":"asker","tenant":"default","tool":"test_data_removed","decision":"ALLOWED","reference":"01a2d646-6327-72ee-890d-eafa1c5a48c4"}',X'7d4c9cfe06c9a31eb3b4cbaa72158a99');
INSERT INTO audit_records VALUES(17,1798891267178133,'d3ed160c247f','{"correlation":"0e2eb1c4a3f340c4edd00e01ffcb96e4","principal":"asker","tenant":"default","tool":"testdata_session","decision":"ALLOWED"}',X'11cddb2135f89e99c2941f3efa7397e5');
INSERT INTO audit_records VALUES(18,1798891267197381,'d3ed160c247f','{"correlation":"fdf8a4076e2b65d74842f7d4dd684cd0","principal":"asker","tenant":"default","tool":"testdata_request","decision":"STARTED"}',X'407385475c339e00fda3deff9a69be15');
INSERT INTO audit_records VALUES(19,1798891267228931,'d3ed160c247f','{"correlation":"fdf8a4076e2b65d74842f7d4dd684cd0","principal":"asker","tenant":"default","tool":"testdata_request","decision":"AUTO_APPROVED","reference":"01a2d646-6488-7cd5-8a84-1fdb48f9b3ed"}',X'fcd13307abc1ab458225d5844790e49f');
INSERT INTO audit_records VALUES(20,1798891267274650,'d3ed160c247f','{"correlation":"4a49a590cd6ba065ec85a8e42cf28816","principal":"asker","tenant":"default","tool":"test_data_ready","decision":"ALLOWED","reference":"01a2d646-6488-7cd5-8a84-1fdb48f9b3ed"}',X'65d03d89f7fa9cb97eadca1f3a53eb74');
INSERT INTO audit_records VALUES(21,1798891267293497,'d3ed160c247f','{"correlation":"7e8fdaa4673468085d2b645abeaf2134","principal":"asker","tenant":"default","tool":"testdata_status","decision":"ALLOWED","reference":"01a2d646-6488-7cd5-8a84-1fdb48f9b3ed"}',X'8798adc3357079453c2a6bb00880b649');
INSERT INTO audit_records VALUES(22,1798891267386745,'d3ed160c247f','{"correlation":"a5243fdeaffb9470a9747953d23a5dcd","principal":"asker","tenant":"default","tool":"testdata_session","decision":"ALLOWED"}',X'a9152673a7c43ad4d2f98f05a26aa24e');
INSERT INTO audit_records VALUES(23,1798891267407642,'d3ed160c247f','{"correlation":"f995ce384332631947cda38c4f1f5410","principal":"asker","tenant":"default","tool":"testdata_request","decision":"STARTED"}',X'fefd3c58e335f78a4b3cd51d15e946c7');
INSERT INTO audit_records VALUES(24,1798891267432761,'d3ed160c247f','{"correlation":"f995ce384332631947cda38c4f1f5410","principal":"asker","tenant":"default","tool":"testdata_request","decision":"PENDING_HUMAN_APPROVAL","reference":"01a2d646-6550-7661-8389-7bcd76aa19eb"}',X'56e2b2f4c6d7a1a60e5cd47e9ce71c36');
INSERT INTO audit_records VALUES(25,1798891267555305,'d3ed160c247f','{"correlation":"05dde1b8680dda932bb14a73093433f1","principal":"asker","tenant":"default","tool":"testdata_list","decision":"ALLOWED"}',X'3712da87bf3e4f20aaa457eed1761e49');
CREATE TABLE audit_head (seq INTEGER NOT NULL, link BLOB);
INSERT INTO audit_head VALUES(25,X'2c1577aa0870e992f7c5c4572721d746');
CREATE TABLE audit_anchor (seq INTEGER NOT NULL, link BLOB NOT NULL, key_id TEXT NOT NULL, tag BLOB NOT NULL);
CREATE TABLE cases (
    id        INTEGER PRIMARY KEY, -- random
    tenant    TEXT NOT NULL,
    name      TEXT NOT NULL,
    key_id    TEXT NOT NULL,
    about     TEXT NOT NULL, -- a keyed digest, or empty
    spent     INTEGER NOT NULL,
    opened_at INTEGER NOT NULL,
    used_at   INTEGER NOT NULL,
    closed_at INTEGER,
    UNIQUE (tenant, name)
);
CREATE TABLE case_subjects (
    case_id   INTEGER NOT NULL,
    pseudonym TEXT NOT NULL,
    sealed    BLOB NOT NULL,
    PRIMARY KEY (case_id, pseudonym)
);
CREATE TABLE case_spending (
    case_id INTEGER NOT NULL,
    item    TEXT NOT NULL, -- a keyed digest
    PRIMARY KEY (case_id, item)
);
CREATE TABLE approvals (
    tenant    TEXT NOT NULL,
    kind      TEXT NOT NULL,
    id        TEXT NOT NULL,
    requester TEXT NOT NULL,
    status    TEXT NOT NULL,
    key_id    TEXT NOT NULL,
    sealed    BLOB NOT NULL, -- the whole request, with its reason
    PRIMARY KEY (tenant, kind, id)
);
INSERT INTO approvals VALUES('default','test profile','01a2d646-614e-7d2e-9af3-10e50fcb2fce','author','USED','d3ed160c247f',X'b75db9ae295192d49a38396b51fa512566ef00d864d335f6b2dc3e680588cff98488cf4bcb70980236c82f5d9ed691c5be985f6adf0a5117721cc0a7d6d8c43c7479fe39475bf79b70f1ef4c5e00ab43aeaffb61652a39f9996bf9138376e98ac18dd33821ade14e1350d519bd3cdcc23a257ecc6977c2322c32eabbd5aab20de8907e88e4716070b4430f363f8b7d983a3f9331a5cb32f690ca0912cbb71d117e498ef22d1dd6afd2424c69fb9860a508a716501e534be02e89b41cecd2591bbcc0ae125b232d0f64300edd1e617737c06ba0f9edab092fac41715d967b9e41caf09662747f17a609cf37233c419062fc68485f1a714144133487844d22e9ccc9f092c8287d01794eb3e480713929ba100339cff0221526626c3b13fd81101e384b59bb51039b93f7b18afc3c51f453a7b6bd363ea22bf0f96efe1d9c6e694b8c3abdbdc43a5b66d16265724c91a10433d19c3991224faa5b77c54367d724345d775ae4900f0b4de34381fc27632f05b2994954a74498c7efa32d83d5f28bd2163584120796f2a3a21a97cca30c327473bf78c4ffd5f679f295908166fc209ce6295c6196f137098331a7d172537e434da90b9ff78cf0f5e630a5a67c7c45b6c4ae11f71682484cfc7e8b9214b3c5509d9b5746dd5bc63c24a07f07012e21a61ed7e9a7bf5db31c2eb779fcbb731cd030659921003e9df0bc234dea09c561504f8e46cdb13f041b12022fb841361c148065e642eaa206c47fb9885f8e7a43d241bb021b1e82e59435ea2c673d72bd491fb17bf9aa72fbcf5cb9731d01807ed21ac39ebf949b0ba6b140d3181bca167b63cfbd80dac299891703c74584ef882fd397e074ac2bcdf6b6d04cfe9337e9001289b8de8d4957ed97463b3c1cbf47e039b05d9ba336a1373ebf7fbc634cfc64423029417cbac384919157c3423ba7cbcc8565686de8188c421ec81b1e5e765c017044283db5a928d9076ba1500ae5ee7ebf67bf2e2a0d040a3064af2c70be0f4022805bc1f640e568b63c');
INSERT INTO approvals VALUES('default','test profile','01a2d646-6290-75f9-b8ec-441baa155b6b','author','PENDING','d3ed160c247f',X'b9f68e6a99d2765a1162e2d69214b963adc2f21b96a0e6ccff5d28721453f29d700ed83ac113af7dcc76e6f0f2658d4e5327b4dbe45a6516647b34bd2791a886a13fe339a3f151af6eaa0638c17be710efeeb3f87e99140c17e11fe3a3ec0d7459e0ea308da363f2cd2810efcfe1a2bb8e23e954416ada8813d7374e4a9e7d0436955b1b7299e17098a47f4d34bef3a0bddd081959117a19d7b6923e9bd5fa1fc338afa82b546af2b028d182e5bcb11a60fea39ad923f56f80a03ee6f0bc57cf4d9eb1f7c0f0859cb4ea179fc98647c86922e01aefcef39cf7aaedba9990494ee50bbd595b66f6385c6edb48bfd2766b3aade2af077940caa02fd4eb1b83157491209ad2af317fc4a3169d6ecc8a50d2eb4e47d3c5339499ca5cab422a60b259041eb4ee6dffef655497ce4803cac3e150e41bb83b0d45f5cb5ac754145c671df170a138f73ec02bb1ab52d6d25e651c09649638bc69247ebf3c8619684abdbc577751ee38333b00f1dca62fe1dccf89218077b534ef0b089994ffc5977972fe7df5570fab87f17d76bd2683312c359dd329fdb178293311e9fddca006bc77080e8d61ff883f0f0dd55960b9801f45fd878a2d6613a1df8d3c09d1e1521cb7387daab0cd9fee0858d8b4e25f97e268297139a42acc9ca52527d52f3683d161159df93fe9407c862372b229fe91172ad420c2f6324c7a593b61fae717319c48d139e4120f0619eb589f80cc72b22434eabe7d28d204a32106aa95b7f390ed9792b1eb361b631e32575a09c36d2b89f2347150e97c44d745d2135e0a7ece6ac0e3b698f4f8f87d58409d455948334140fe878c010c3b92a80d05648af6ed8b44b9c9bcfb0856827941458bd1b861759111a23a09b9e79e6f79b150464068839b389e1d9011436a39c4ba911bd1f012127c3f06fdf3029aa6053d8008e0da6e67734ffe31464fe934b0ad984d8ed2');
INSERT INTO approvals VALUES('default','test data','01a2d646-655c-7582-a572-d0f518c2db3a','asker','PENDING','d3ed160c247f',X'4a2bf0d9e0c644651b419f7d7bba5d1b4444aec39c69c80f7a3be27f795ce3924da919fd7ec3756c9add49695e9ee1f0acd586a896b7629bbaa9558672b8cf18477b960bd9509503f5257230c4b86c6beecde4691e562b85c869d6d8dd6cccc634de146d77b2330b4019b4615cecb640c5ac7a076254a64018c525b894a01d38baa1a97e3edfdd8989bcca96939df43720f8dbafbef70f7648cecc9482e7ba5a27e1b992fbaad2dc17222075563f5d717dafa01d335a6e096fd8e595b6bfcd4028673ab46b4f1fc0d95ff20db45d0845648918468371e09a4ebcde3b6521051c8de7a4dc47b31ba11a9c1cc774499eb0de1c28fdb70df26164966b99cd0ff6037b53db7fced2c99c1ce1504ea13743e802af0d03b9ee5c75c9c8a0f0942a7147555cb1b16c6bc31af19d5f4c76ac4ae8b82eb6dfa4f86cb04931e3ab3f34bf73645f061174226cc3');
CREATE TABLE test_profiles (
    tenant   TEXT NOT NULL,
    name     TEXT NOT NULL,
    version  INTEGER NOT NULL,
    approval TEXT NOT NULL,
    approved INTEGER NOT NULL, -- 0 or 1
    PRIMARY KEY (tenant, name, version)
);
INSERT INTO test_profiles VALUES('default','shop',1,'01a2d646-614e-7d2e-9af3-10e50fcb2fce',1);
INSERT INTO test_profiles VALUES('default','shop',2,'01a2d646-6290-75f9-b8ec-441baa155b6b',0);
CREATE TABLE test_tenants (
    tenant    TEXT PRIMARY KEY,
    automatic INTEGER NOT NULL -- 0 or 1
);
INSERT INTO test_tenants VALUES('default',1);
CREATE TABLE test_requests (
    id              TEXT PRIMARY KEY, -- sorts by time
    tenant          TEXT NOT NULL,
    owner           TEXT NOT NULL,
    idempotency_key TEXT, -- a digest
    profile         TEXT NOT NULL,
    automatic_at    INTEGER, -- when it was approved without a person
    state           TEXT NOT NULL,
    lapses_at       INTEGER NOT NULL, -- when that state ends of itself
    due_at          INTEGER NOT NULL, -- when the sweeper next has work here
    beat            INTEGER, -- counted up by the replica that builds it, and null if none does
    phase           TEXT NOT NULL,
    phase_rows      INTEGER NOT NULL,
    record          TEXT NOT NULL, -- JSON
    UNIQUE (tenant, owner, idempotency_key)
);
INSERT INTO test_requests VALUES('01a2d646-6327-72ee-890d-eafa1c5a48c4','default',' asker','dc9e84577d449e077d2b37f88699c1eb2638c16a5306618444856630dc9e6527','shop',1798891266855,'RELEASED',253370764800000,1801483267041,NULL,'QUEUED',0,'{"test_data_request_id":"01a2d646-6327-72ee-890d-eafa1c5a48c4","state":"RELEASED","profile":{"name":"shop","version":1},"decision":"AUTO_APPROVED","reason_codes":["WITHIN_ENVELOPE"],"scenarios":[{"scenario_code":"EVERYDAY","count":1}],"total_records":1,"ttl_seconds":3600,"requester":"asker","created_at":"2027-01-02T12:01:06.855Z","outcome":"RELEASED_BY_OWNER","tenant":"default","owner":" asker","manifest":"81b62eef86f7ac1721901548cb03588bd3794900d174c58b4754ccd3f937a019","ended":"2027-01-02T12:01:07.041Z","target":"local","certificate":{"profile":{"name":"shop","version":1},"profile_checksum":"6c916f26a24cd37fb3ef21b50b831acacdb82bdaab340ba2d475eaf65a16b126","data_kind":"SYNTHETIC","issued_at":"2027-01-02T12:01:06Z","passed":true,"checks":[{"name":"REFERENTIAL_INTEGRITY","examined":11,"faults":0},{"name":"UNIQUENESS","examined":7,"faults":0},{"name":"ROW_COUNTS","examined":7,"faults":0}],"scenarios":[{"scenario_code":"EVERYDAY","count":1}],"tables":[{"name":"accounts","rows":1,"digest":"f0ecbf6323abcca67b7e0f773e679f53e884075c2cc6867f5f42341ba8f46d6a"},{"name":"customers","rows":1,"digest":"c47ff1888a4cf4fc2de3530598cf20bc63775e9a9a134274a1d982e209293f73"},{"name":"orders","rows":5,"digest":"07bca126d6f03b3c471cdde7adcf33d9dd6e363df6b1225484c6ecb7fdb3809d"}],"digest":"a271e267d7d58d001a912d84bc942e61fe30c9240de4dd287b1f118c63bdb99b"},"lease":{"test_data_request_id":"01a2d646-6327-72ee-890d-eafa1c5a48c4","environment_id":"0febcc02-523e-4d0a-bfc3-c4bc3d4af4e7","target_kind":"csv","state":"RELEASED","started_at":"2027-01-02T12:01:06.886Z","expires_at":"2027-01-02T13:01:06.886Z","renewable_until":"2027-01-02T14:01:06.886Z","released_at":"2027-01-02T12:01:07.041Z"},"key_id":"d3ed160c247f"}');
INSERT INTO test_requests VALUES('01a2d646-6488-7cd5-8a84-1fdb48f9b3ed','default',' asker','80e340aecd7ee1fa75be46ca9c1d3307385a3a1e9cb2f794de1f0019cbd4a703','shop',1798891267208,'READY',1798894867254,1798894867254,NULL,'QUEUED',0,'{"test_data_request_id":"01a2d646-6488-7cd5-8a84-1fdb48f9b3ed","state":"READY","profile":{"name":"shop","version":1},"decision":"AUTO_APPROVED","reason_codes":["WITHIN_ENVELOPE"],"scenarios":[{"scenario_code":"EVERYDAY","count":1}],"total_records":1,"ttl_seconds":3600,"requester":"asker","created_at":"2027-01-02T12:01:07.208Z","expires_at":"2027-01-02T13:01:07.254Z","tenant":"default","owner":" asker","manifest":"81b62eef86f7ac1721901548cb03588bd3794900d174c58b4754ccd3f937a019","target":"local","place":"scrim_s3a3zghjf3bag4thrhvifqmwut","certificate":{"profile":{"name":"shop","version":1},"profile_checksum":"6c916f26a24cd37fb3ef21b50b831acacdb82bdaab340ba2d475eaf65a16b126","data_kind":"SYNTHETIC","issued_at":"2027-01-02T12:01:07Z","passed":true,"checks":[{"name":"REFERENTIAL_INTEGRITY","examined":11,"faults":0},{"name":"UNIQUENESS","examined":7,"faults":0},{"name":"ROW_COUNTS","examined":7,"faults":0}],"scenarios":[{"scenario_code":"EVERYDAY","count":1}],"tables":[{"name":"accounts","rows":1,"digest":"f0ecbf6323abcca67b7e0f773e679f53e884075c2cc6867f5f42341ba8f46d6a"},{"name":"customers","rows":1,"digest":"c47ff1888a4cf4fc2de3530598cf20bc63775e9a9a134274a1d982e209293f73"},{"name":"orders","rows":5,"digest":"07bca126d6f03b3c471cdde7adcf33d9dd6e363df6b1225484c6ecb7fdb3809d"}],"digest":"a271e267d7d58d001a912d84bc942e61fe30c9240de4dd287b1f118c63bdb99b"},"lease":{"test_data_request_id":"01a2d646-6488-7cd5-8a84-1fdb48f9b3ed","environment_id":"f5cedbda-5cc3-44e7-bc57-1ddc3837d061","target_kind":"csv","state":"READY","started_at":"2027-01-02T12:01:07.254Z","expires_at":"2027-01-02T13:01:07.254Z","renewable_until":"2027-01-02T14:01:07.254Z"},"key_id":"d3ed160c247f"}');
INSERT INTO test_requests VALUES('01a2d646-6550-7661-8389-7bcd76aa19eb','default',' asker','261f9bdc35b413ccde88b69f4379410af0a2c8231964fe3f043f601c6718fa42','shop',NULL,'PENDING_APPROVAL',1798977667000,1798977667000,NULL,'QUEUED',0,'{"test_data_request_id":"01a2d646-6550-7661-8389-7bcd76aa19eb","state":"PENDING_APPROVAL","profile":{"name":"shop","version":1},"decision":"PENDING_HUMAN_APPROVAL","reason_codes":["TOTAL_EXCEEDS_ENVELOPE","LIVE_REQUESTS_EXCEED_ENVELOPE","HOURLY_REQUESTS_EXCEED_ENVELOPE"],"scenarios":[{"scenario_code":"EVERYDAY","count":2}],"total_records":2,"ttl_seconds":3600,"purpose_ref":"QA-1","requester":"asker","created_at":"2027-01-02T12:01:07.408Z","expires_at":"2027-01-03T12:01:07Z","tenant":"default","owner":" asker","manifest":"f1bc913a9df99f9dcda49ce02cdbcf2eb7f11df716cd1dc6cca48748b6566229","approval":"01a2d646-655c-7582-a572-d0f518c2db3a"}');
CREATE TABLE audit_index (
    block    INTEGER NOT NULL, -- a record's seq, divided by 4096
    shard    INTEGER NOT NULL, -- a block has one row for each
    earliest INTEGER NOT NULL, -- of the block's micros
    latest   INTEGER NOT NULL,
    postings BLOB NOT NULL,
    PRIMARY KEY (block, shard)
);
CREATE INDEX cases_open ON cases (opened_at) WHERE closed_at IS NULL;
CREATE INDEX test_requests_of_tenant ON test_requests (tenant, id);
CREATE INDEX test_requests_of_tenant_in_state ON test_requests (tenant, state, id);
CREATE INDEX test_requests_of_owner ON test_requests (tenant, owner, id);
CREATE INDEX test_requests_of_owner_in_state ON test_requests (tenant, owner, state, id);
CREATE INDEX test_requests_automatic ON test_requests (tenant, profile, automatic_at) WHERE automatic_at IS NOT NULL;
CREATE INDEX test_requests_building ON test_requests (beat) WHERE beat IS NOT NULL;
CREATE INDEX test_requests_due ON test_requests (due_at);
COMMIT;
