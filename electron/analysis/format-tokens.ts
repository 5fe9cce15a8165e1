import { withThousands } from '../../shared/model/thousands';

export function formatTokens(tokens: number): string {
  return withThousands(Math.round(tokens));
}
