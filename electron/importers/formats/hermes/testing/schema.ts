export const FIRST_SCHEMA = `
  CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT NOT NULL, model TEXT, model_config TEXT,
    system_prompt TEXT, parent_session_id TEXT, started_at REAL NOT NULL, ended_at REAL, end_reason TEXT);
  CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL,
    content TEXT, tool_call_id TEXT, tool_calls TEXT, tool_name TEXT, timestamp REAL NOT NULL);`;

const added = (table: string, columns: string[]) =>
  columns.map((column) => `ALTER TABLE ${table} ADD COLUMN ${column};`).join('');

export const LATER_COLUMNS = `
  ${added('sessions', [
    'title TEXT',
    'system_prompt_hash TEXT',
    'compression_failure_cooldown_until REAL',
    'compression_failure_error TEXT',
    'compression_ineffective_count INTEGER DEFAULT 0',
    'compression_fallback_streak INTEGER DEFAULT 0',
  ])}
  ${added('messages', [
    'active INTEGER DEFAULT 1',
    'compacted INTEGER DEFAULT 0',
    '_compressed_summary INTEGER DEFAULT 0',
    'api_content TEXT',
    'reasoning TEXT',
  ])}
  CREATE TABLE system_prompts (hash TEXT PRIMARY KEY, prompt TEXT);
  CREATE TABLE compression_locks (session_id TEXT PRIMARY KEY, holder TEXT NOT NULL,
    acquired_at REAL NOT NULL, expires_at REAL NOT NULL);`;
