import type { ReactNode } from 'react';
import type { SearchOverview } from '../../shared/api/calls/search';
import { MAX_QUERY_LENGTH, ROLES } from '../../shared/model/search';
import { useParam } from '../app/router';
import { Checkbox, FilterSelect, leavesForResults, SearchInput, Toolbar } from '../ui';
import { focusHit } from './hit-list';
import { SEARCH_INPUT_ID } from './places';

export function SearchToolbar({ overview }: { overview: SearchOverview | undefined }): ReactNode {
  const [text, setText] = useParam('q');
  const [phrase, setPhrase] = useParam('phrase');
  return (
    <Toolbar className="search-toolbar">
      <h1>Search</h1>
      <SearchInput
        id={SEARCH_INPUT_ID}
        label="Search all sessions"
        maxLength={MAX_QUERY_LENGTH}
        value={text ?? ''}
        onChange={(value) => setText(value || null)}
        onKeyDown={(event) => {
          if (!leavesForResults(event)) return;
          event.preventDefault();
          focusHit(1);
        }}
      />
      <Filter label="Agent" values={overview?.agents} />
      <Filter label="Project" values={overview?.projects} />
      <Filter label="Role" values={ROLES} />
      <Filter label="Tool" values={overview?.tools} />
      <Checkbox
        label="Exact phrase"
        checked={phrase !== null}
        onChange={(checked) => setPhrase(checked ? '1' : null)}
      />
    </Toolbar>
  );
}

/** Its parameter in the address is its label in lower case. */
function Filter({ label, values = [] }: { label: string; values: readonly string[] | undefined }): ReactNode {
  const [value, setValue] = useParam(label.toLowerCase());
  return <FilterSelect label={label} value={value} values={values} onChange={setValue} />;
}
