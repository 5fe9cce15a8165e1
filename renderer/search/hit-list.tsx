import { Fragment, memo, type ReactNode } from 'react';
import type { SearchHit, SessionHits } from '../../shared/model/search';
import { useHotkeys } from '../app/hotkeys';
import { hrefOf, useRoute } from '../app/router';
import {
  Button,
  formatAgo,
  KindLabel,
  lastPathPart,
  SafeText,
  ScrollArea,
  sessionName,
  visibleText,
} from '../ui';
import { focusSearchInput, placeOfHit } from './places';
import type { SearchResults } from './use-search';

/** Moves the focus by one hit. Above the first is the search box. */
export function focusHit(by: 1 | -1): void {
  const stops = [...document.querySelectorAll<HTMLElement>('.search-hit, .search-more')];
  const index = stops.indexOf(document.activeElement as HTMLElement) + by;
  if (index < 0) focusSearchInput();
  else stops[index]?.focus();
}

export function HitList({ groups, text, isSearching, showMore }: SearchResults): ReactNode {
  useHotkeys('Results', [
    { keys: 'ArrowDown', label: 'Next hit', run: () => focusHit(1) },
    { keys: 'ArrowUp', label: 'Previous hit', run: () => focusHit(-1) },
  ]);
  return (
    <ScrollArea label="Results" className="search-results">
      {groups.map((group, index) => (
        <Fragment key={`${group.exact} ${group.session.id}`}>
          {!group.exact && groups[index - 1]?.exact !== false && (
            <h2 className="section-title search-divider">All the words, in any order</h2>
          )}
          <Group group={group} text={text} />
        </Fragment>
      ))}
      {showMore && (
        <div className="padded">
          <Button className="search-more" busy={isSearching} onClick={showMore}>
            Show more
          </Button>
        </div>
      )}
    </ScrollArea>
  );
}

const Group = memo(function Group({ group, text }: { group: SessionHits; text: string }): ReactNode {
  const { session, hits, exact, more } = group;
  const { agent, project, lastActivityAt } = session;
  const about = [agent, project && lastPathPart(project), lastActivityAt && formatAgo(lastActivityAt)];
  return (
    <div className="search-group">
      <div className="row search-group-head">
        <h2 className="truncate">{sessionName(session)}</h2>
        <span className="muted small">{visibleText(about.filter(Boolean).join(' · '))}</span>
      </div>
      {hits.map((hit) => (
        <a key={hit.step} className="search-hit" href={hrefOf(placeOfHit(hit, text, exact))}>
          <span className="muted small number">step {hit.step}</span>
          <KindLabel kind={hit.kind} />
          <span className={hit.kind.startsWith('tool') ? 'truncate mono' : 'truncate'}>
            {hit.tool && !hit.snippet.startsWith(hit.tool) && (
              <span className="muted">
                <SafeText text={hit.tool} max={60} />{' '}
              </span>
            )}
            <Snippet {...hit} />
          </span>
        </a>
      ))}
      {more && <MoreLink session={session.id} />}
    </div>
  );
});

function MoreLink({ session }: { session: string }): ReactNode {
  const params = useRoute((route) => route.params);
  return (
    <a className="search-more small" href={hrefOf({ screen: 'search', params: { ...params, session } })}>
      More in this session
    </a>
  );
}

function Snippet({ snippet, marks }: SearchHit): ReactNode {
  return (
    <>
      {marks.map(([start, end], index) => (
        <Fragment key={start}>
          <SafeText text={snippet.slice(marks[index - 1]?.[1] ?? 0, start)} />
          <SafeText as="mark" text={snippet.slice(start, end)} />
        </Fragment>
      ))}
      <SafeText text={snippet.slice(marks.at(-1)?.[1] ?? 0)} />
    </>
  );
}
