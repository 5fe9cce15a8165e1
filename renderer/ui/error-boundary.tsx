import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/model/errors';
import { Badge } from './badge';
import { ErrorState } from './states';

interface Props {
  /** For a place with no room for a message. */
  compact?: boolean;
  /** A change tries the children again. */
  resetKey?: unknown;
  children: ReactNode;
}

interface State {
  failure: { error: unknown } | null;
}

export class ErrorBoundary extends Component<Props, State> {
  override state: State = { failure: null };

  static getDerivedStateFromError(error: unknown): State {
    return { failure: { error } };
  }

  override componentDidUpdate(previous: Props): void {
    if (this.state.failure && previous.resetKey !== this.props.resetKey) this.setState({ failure: null });
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (!failure) return this.props.children;
    if (!this.props.compact) {
      return <ErrorState error={failure.error} onRetry={() => this.setState({ failure: null })} />;
    }
    return (
      <Badge tone="danger" title={messageOf(failure.error)}>
        Failed
      </Badge>
    );
  }
}
