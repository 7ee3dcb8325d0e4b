PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE scrim_schema (version INTEGER NOT NULL);
INSERT INTO scrim_schema VALUES(3);
CREATE TABLE audit_records (
    seq    INTEGER PRIMARY KEY,
    micros INTEGER NOT NULL, -- since 1970, in UTC
    key_id TEXT NOT NULL,
    record TEXT NOT NULL, -- JSON
    tag    BLOB NOT NULL
);
INSERT INTO audit_records VALUES(3,1798884630499463,'9d28a724c00c','{"decision":"UNAUTHENTICATED","count":1}',X'27c1174c6a454b8b3d149a7fc20dc091');
INSERT INTO audit_records VALUES(4,1798884633315734,'9d28a724c00c','{"correlation":"771f2f921fac179799b362c3216ffe51","principal":"agent","tenant":"default","purpose":"support","case":"T-1","tool":"get_entity_context","decision":"ALLOWED","entity":"CUSTOMER","subject":"SUBJ-9722JZVC","sources":[{"name":"crm","status":"ANSWERED","plugin":"ec9a034903d4badba835e7d7174487b2da50e05fff91ecb3c208f87809f0bb71"}],"actions":[{"action":"remove","count":1},{"action":"synthesise","count":1},{"action":"redact","count":1},{"action":"keep","count":1}]}',X'21a10d10803150e4c9d7a248f28db1c5');
INSERT INTO audit_records VALUES(5,1798884633418225,'9d28a724c00c','{"correlation":"f480c21b8249812eddbc081782495d8e","principal":"agent","tenant":"default","purpose":"support","case":"T-1","tool":"get_entity_context","decision":"ALLOWED","entity":"CUSTOMER","subject":"SUBJ-NEKE6YGS","sources":[{"name":"crm","status":"ANSWERED","plugin":"ec9a034903d4badba835e7d7174487b2da50e05fff91ecb3c208f87809f0bb71"}],"actions":[{"action":"remove","count":1},{"action":"synthesise","count":1},{"action":"redact","count":1},{"action":"keep","count":1}]}',X'a36d64502c3c700cb2e6a5db2505309e');
INSERT INTO audit_records VALUES(6,1798884633559574,'9d28a724c00c','{"correlation":"e965e53882c7392124a0ba635ed54fca","principal":"agent","tenant":"default","purpose":"support","case":"T-2","tool":"get_entity_context","decision":"ALLOWED","entity":"CUSTOMER","subject":"SUBJ-PZY3J9JV","sources":[{"name":"crm","status":"ANSWERED","plugin":"ec9a034903d4badba835e7d7174487b2da50e05fff91ecb3c208f87809f0bb71"}],"actions":[{"action":"remove","count":1},{"action":"synthesise","count":1},{"action":"redact","count":1},{"action":"keep","count":1}]}',X'0b25bbf9419cc41215976d6be5052add');
INSERT INTO audit_records VALUES(7,1798884634173206,'f9a8d4680e74','{"correlation":"bc2ed49d71be36f0f5c51f0ef99df9fd","principal":"agent","tenant":"default","purpose":"support","case":"T-3","tool":"get_entity_context","decision":"ALLOWED","entity":"CUSTOMER","subject":"SUBJ-KX7W0KV6","sources":[{"name":"crm","status":"ANSWERED","plugin":"ec9a034903d4badba835e7d7174487b2da50e05fff91ecb3c208f87809f0bb71"}],"actions":[{"action":"remove","count":1},{"action":"synthesise","count":1},{"action":"redact","count":1},{"action":"keep","count":1}]}',X'858623a22ade23bdf57d63f32ae5af09');
INSERT INTO audit_records VALUES(8,1798884634318885,'f9a8d4680e74','{"correlation":"102971fa4551ff3231374bfaecaa6ad2","principal":"asker","tenant":"default","case":"T-2","tool":"case_close","decision":"STARTED"}',X'e43d42fa4790e91cdf490025a61ecd31');
INSERT INTO audit_records VALUES(9,1798884635326461,'f9a8d4680e74','{"correlation":"102971fa4551ff3231374bfaecaa6ad2","principal":"asker","tenant":"default","case":"T-2","tool":"case_close","decision":"ALLOWED"}',X'8da2ea2fdf816aef0324142ea808d7e2');
INSERT INTO audit_records VALUES(10,1798884635396275,'f9a8d4680e74','{"correlation":"1147d71874720c9ca96ce683683f3439","principal":"asker","tenant":"default","case":"T-1","tool":"reidentify_request","decision":"STARTED","entity":"CUSTOMER","subject":"SUBJ-9722JZVC"}',X'13f6661db4426131f6aeb0fd66d3efce');
INSERT INTO audit_records VALUES(11,1798884635399628,'f9a8d4680e74','{"correlation":"1147d71874720c9ca96ce683683f3439","principal":"asker","tenant":"default","case":"T-1","tool":"reidentify_request","decision":"ALLOWED","entity":"CUSTOMER","subject":"SUBJ-9722JZVC","reference":"01a2d5e1-3306-741a-a5cb-c1410c3fd881"}',X'eebcd93cfd9674c6fdd0ecbb239c9110');
INSERT INTO audit_records VALUES(12,1798884635476440,'f9a8d4680e74','{"correlation":"15baae158ae25a5dd0f775c81cfebcc0","principal":"asker","tenant":"default","tool":"case_list","decision":"ALLOWED"}',X'3725505b0681d01258a39d067e361fbd');
CREATE TABLE audit_head (seq INTEGER NOT NULL, link BLOB);
INSERT INTO audit_head VALUES(12,X'9379b204d538fc0a315e2e576081ab39');
CREATE TABLE audit_anchor (seq INTEGER NOT NULL, link BLOB NOT NULL, key_id TEXT NOT NULL, tag BLOB NOT NULL);
INSERT INTO audit_anchor VALUES(2,X'f777f1ed8f8570b12ccf1f42e014c487','9d28a724c00c',X'00a3649e01cc4bcba3f90736f65e2595d5cc8cd5f9cb98fdf2635e2e3ceda155');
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
INSERT INTO cases VALUES(6665663392704294910,'default','T-1','9d28a724c00c','',2,1798884633241,1798884633417,NULL);
INSERT INTO cases VALUES(8667635859732660176,'default','T-3','f9a8d4680e74','darOBqZTg9K0oJS4ml7A7g',1,1798884634124,1798884634140,NULL);
INSERT INTO cases VALUES(8994728602086329497,'default','T-2','9d28a724c00c','',1,1798884633551,1798884633557,1798884634322);
CREATE TABLE case_subjects (
    case_id   INTEGER NOT NULL,
    pseudonym TEXT NOT NULL,
    sealed    BLOB NOT NULL,
    PRIMARY KEY (case_id, pseudonym)
);
INSERT INTO case_subjects VALUES(6665663392704294910,'SUBJ-9722JZVC',X'2039f1d35d9de97bdd333caa00cef1167bd7cc6b9777a78b750afd5d0ee6226fa4634e465e4f27cbf355622d8aaec56b7e05ca3a449134dd77b387f3c4f97c86e806d86d478adec540164650cbbea3b251a18064a11d9ca36cf6aec4');
INSERT INTO case_subjects VALUES(6665663392704294910,'SUBJ-NEKE6YGS',X'425ce1da7b6968ed4f9b521d8f1aa266f3315f6d7683352523a4b3ae2eb9a12b36ab214901c5bd01f20f9f41e5bf65420f94702ba0b1850b66b42a34faa7bea1010a99f774fe120c2d1f7dcb0adf100f17759a8651f0d7ab671a9a1a');
INSERT INTO case_subjects VALUES(8667635859732660176,'SUBJ-KX7W0KV6',X'0db021b88f1caf374936b5746687ea6457e37b2cc7c6f7d005c2706882be40abcb3b429bdabb9e71ff324a4f2ead9a5128b603da8b3645346d27056c324cf5ab0960aaac64bc9d310ac79c985c4f474badd612220f5c17f57721be37');
CREATE TABLE case_spending (
    case_id INTEGER NOT NULL,
    item    TEXT NOT NULL, -- a keyed digest
    PRIMARY KEY (case_id, item)
);
INSERT INTO case_spending VALUES(6665663392704294910,'qyPj7sgYY6hCr6K9/bYmgQ');
INSERT INTO case_spending VALUES(6665663392704294910,'yWq58W4H5olm+CluPml74w');
INSERT INTO case_spending VALUES(8667635859732660176,'xLS+N4q5F36s6E5lA930XA');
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
INSERT INTO approvals VALUES('default','reidentification','01a2d5e1-3306-741a-a5cb-c1410c3fd881','asker','PENDING','f9a8d4680e74',X'2e1b33c28c85e1cdc15df20b40e5a644533a6b20de870e190feb08b1eb0bcaeccb6b71c8a6ae3184c6de192db015fa927a29680608619b88e221b73548f0dad8fe9a925e65f03afb821811d33c40d7189532ba57564d00d1401b682a2016c968aff0add13214d1e9e1cf6b716848a9195931ce258850feaafa6dc16d7c240c96a0c53a25d2f6db5ac93154cdd3ab62343ba6d185c8a419da6ff7ed908b7d582b7db219f7e78171c2f8f152d39ca638de670fcaf6099ad25f44575d8eab4cc93bc331275b215857393812c653404c45edf170d5d67d17aafc3410b0b3eb437bfb413fe87273c2dbe896523b2466019979e6be1f4e2251d9c14b1fa42da26b47d79e15');
CREATE INDEX cases_open ON cases (opened_at) WHERE closed_at IS NULL;
COMMIT;
